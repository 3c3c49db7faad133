import { IntList } from "@rucc/base/internal";

/** A binary heap of ids, the highest priority first. */
export class Queue {
  private readonly ids = new IntList();
  private readonly priorities = new IntList();

  get length(): number {
    return this.ids.length;
  }

  clear(): void {
    this.ids.length = this.priorities.length = 0;
  }

  push(id: number, priority: number): void {
    const { ids, priorities } = this;
    let hole = ids.length;
    ids.push(id);
    priorities.push(priority);
    for (; hole > 0 && priorities.get((hole - 1) >> 1) < priority; hole = (hole - 1) >> 1)
      this.move(hole, (hole - 1) >> 1);
    ids.set(hole, id);
    priorities.set(hole, priority);
  }

  pop(): number {
    const { ids, priorities } = this;
    const top = ids.get(0);
    const id = ids.pop();
    const priority = priorities.pop();
    let hole = 0;
    for (let child = 1; child < ids.length; hole = child, child = 2 * child + 1) {
      if (child + 1 < ids.length && priorities.get(child + 1) > priorities.get(child)) child++;
      if (priorities.get(child) <= priority) break;
      this.move(hole, child);
    }
    ids.set(hole, id);
    priorities.set(hole, priority);
    return top;
  }

  private move(to: number, from: number): void {
    this.ids.set(to, this.ids.get(from));
    this.priorities.set(to, this.priorities.get(from));
  }
}
