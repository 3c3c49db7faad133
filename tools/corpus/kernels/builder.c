/* A string builder: numbers and escaped text are appended, and the result is counted. */
#include "common.h"

typedef struct { char *bytes; size_t length, room; } Text;

static void put(Text *text, char byte) {
  if (text->length == text->room) text->bytes = realloc(text->bytes, text->room = 2 * text->room + 16);
  text->bytes[text->length++] = byte;
}

static void append(Text *text, const char *string) {
  for (size_t i = 0, n = strlen(string); i < n; i++) put(text, string[i]);
}

static void appendNumber(Text *text, unsigned number) {
  char digits[10];
  int count = 0;
  do digits[count++] = '0' + number % 10;
  while (number /= 10);
  while (count > 0) put(text, digits[--count]);
}

int main(void) {
  static const char *const names[] = {"ash", "birch & beech", "cedar", "<elm>"};
  uint64_t sum = 0;
  for (int turn = hidden(400); turn > 0; turn--) {
    Text text = {0};
    for (int i = 0; i < 5000; i++) {
      append(&text, "<item id=");
      appendNumber(&text, i * turn);
      put(&text, '>');
      for (const char *at = names[i % 4]; *at; at++)
        if (*at == '&') append(&text, "&amp;");
        else if (*at == '<') append(&text, "&lt;");
        else put(&text, *at);
    }
    for (size_t i = 0; i < text.length; i++)
      if (text.bytes[i] >= 'a' && text.bytes[i] <= 'z') text.bytes[i] -= 32;
    for (size_t i = 0; i < text.length; i++) sum += text.bytes[i] == 'E';
    free(text.bytes);
  }
  return report(sum);
}
