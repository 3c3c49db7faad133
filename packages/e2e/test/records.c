/* Reads pairs of a function's number and a record, calls the function, and writes the record. A trap zeroes it. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

typedef long long field __attribute__((vector_size(16)));
typedef void pattern(field *record, field first, field second, field third);

extern pattern *const patterns[];

static sigjmp_buf trapped;
static field record[FIELD_COUNT];

static void on_trap(int number) { siglongjmp(trapped, number); }

int main(void) {
    sigaction(SIGILL, &(struct sigaction){.sa_handler = on_trap, .sa_flags = SA_NODEFER}, NULL);
    unsigned number;
    while (fread(&number, sizeof number, 1, stdin) == 1 && fread(record, sizeof record, 1, stdin) == 1) {
        if (sigsetjmp(trapped, 0) == 0) patterns[number](record, record[0], record[1], record[2]);
        else memset(record, 0, sizeof record);
        fwrite(record, sizeof record, 1, stdout);
    }
}
