/*
 * Runs a macOS arm64 program on AArch64 Linux, for tests: loader PROGRAM [ARGUMENTS...]
 *
 * It does what dyld would: maps the program and its dylibs at a place of its own choosing, follows their chains of fixups,
 * gives each thread its thread-locals, and runs the constructors. libSystem's names are bound to glibc where the two agree.
 * Any other is bound to a page that says so when it is touched. It checks no signature. Its unwinder is libgcc's,
 * which is led to a function's DWARF entry by the table that Apple's reads; a function that has none ends the stack.
 */
#define _GNU_SOURCE
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>
#include <unwind.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static _Noreturn void fail(const char *what, const char *name) {
  fprintf(stderr, "loader: %s: %s\n", name, what);
  _exit(125);
}

/* The format. */

enum { SEGMENT = 0x19, LOAD_DYLIB = 0xc, MAIN = 0x80000028, EXPORTS = 0x80000033, FIXUPS = 0x80000034 };
enum { CONSTRUCTORS = 0x09, THREAD_DATA = 0x11, THREAD_ZEROS = 0x12, DESCRIPTORS = 0x13, CONSTRUCTOR_OFFSETS = 0x16 };
enum { READ_ONLY_AFTERWARDS = 0x10, HAS_THREAD_LOCALS = 0x800000, PAGE = 0x4000, MAX_IMAGES = 8, MAX_SEGMENTS = 16 };

struct header { uint32_t magic, cpu, subtype, type, command_count, commands_size, flags, reserved; };
struct command { uint32_t kind, size, offset, length; };
struct section { char name[16], segment[16]; uint64_t address, size; uint32_t offset, align, unused[2], flags, more[3]; };
struct segment {
  uint32_t kind, size;
  char name[16];
  uint64_t address, memory_size, offset, file_size;
  uint32_t max_access, access, section_count, flags;
  struct section sections[];
};
struct fixups { uint32_t version, starts, imports, names, import_count, import_format; };
struct starts { uint32_t size; uint16_t page_size, format; uint64_t offset; uint32_t unused; uint16_t count, firsts[]; };
struct descriptor { void *function; uint64_t image, offset; };

static struct image {
  const char *path;
  uint8_t *file, *base, *exports, *thread_data;
  uint64_t slide, entry, thread_size, thread_align;
  struct segment *segments[MAX_SEGMENTS];
  /* In the order of their ordinals. Null stands for libSystem. */
  struct image *libraries[MAX_IMAGES];
  int segment_count, library_count;
} images[MAX_IMAGES];
static int image_count;

/* What Apple's convention makes different. */

void thread_local_entry(void), probe_stack(void), apple_longjmp(void *, int);
int apple_setjmp(void *);

void *find_thread_local(struct descriptor *descriptor) {
  static __thread uint8_t *blocks[MAX_IMAGES];
  struct image *image = &images[descriptor->image];
  uint8_t **block = &blocks[descriptor->image];
  if (!*block) *block = memcpy(aligned_alloc(image->thread_align, image->thread_size), image->thread_data, image->thread_size);
  return *block + descriptor->offset;
}

/* Code may count on the first to keep all but x0, x16 and x17. glibc's jmp_buf is larger than Apple's. */
__asm__(".macro volatiles op\n"
        "  .irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,30\n \\op x\\n, [sp, 8 * \\n]\n .endr\n"
        "  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    \\op q\\n, [sp, 256 + 16 * \\n]\n .endr\n"
        ".endm\n"
        ".macro preserved op\n"
        "  .irp n, 19,20,21,22,23,24,25,26,27,28,29,30\n \\op x\\n, [x0, 8 * (\\n - 10)]\n .endr\n"
        "  .irp n, 8,9,10,11,12,13,14,15\n \\op d\\n, [x0, 8 * (\\n - 7)]\n .endr\n"
        ".endm\n"
        ".text\n.globl thread_local_entry, probe_stack, apple_setjmp, apple_longjmp\n"
        "thread_local_entry: sub sp, sp, 768\n volatiles str\n bl find_thread_local\n volatiles ldr\n add sp, sp, 768\n"
        "probe_stack: ret\n"
        "apple_setjmp: preserved str\n mov x1, sp\n str x1, [x0]\n mov w0, 0\n ret\n"
        "apple_longjmp: preserved ldr\n ldr x2, [x0]\n mov sp, x2\n cmp w1, 0\n cinc w0, w1, eq\n ret\n");

/* Apple's list is a pointer to the stack, which is Linux's list with no registers left. */
#define AS_LINUX(slots) (*(va_list *)&(struct { void *stack, *tops[2]; int offsets[2]; }){slots})
/* The variadic form passes its own stack pointer as the list, after `count` named arguments. */
#define FORMATTED(name, count, params, ...)                                          \
  int apple_v##name params { return v##name(__VA_ARGS__, AS_LINUX(slots)); }         \
  void apple_##name(void);                                                           \
  __asm__(".text\n.globl apple_" #name "\napple_" #name ": mov x" #count ", sp\n b apple_v" #name "\n");
FORMATTED(printf, 1, (char *format, void *slots), format)
FORMATTED(fprintf, 2, (FILE * to, char *format, void *slots), to, format)
FORMATTED(dprintf, 2, (int to, char *format, void *slots), to, format)
FORMATTED(sprintf, 2, (char *to, char *format, void *slots), to, format)
FORMATTED(snprintf, 3, (char *to, size_t size, char *format, void *slots), to, size, format)
FORMATTED(sscanf, 2, (char *from, char *format, void *slots), from, format)
#define BOTH(name) {#name, apple_##name}, {"v" #name, apple_v##name}

/* What Apple's headers and compilers call. */

static struct { uint8_t before[60]; uint32_t classes[256]; } locale;
static uint64_t stack_guard = 0x9e3779b97f4a7c00;

static void fill_locale(void) {
  static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower, ispunct, isspace, isupper, isxdigit, isblank, isprint};
  for (int character = 0; character < 128; character++)
    for (size_t bit = 0; bit < COUNT(tests); bit++) locale.classes[character] |= !!tests[bit](character) << (8 + bit);
}

static int has_class(unsigned character, unsigned long mask) { return character < 256 ? locale.classes[character] & mask : 0; }
static _Complex double sine_and_cosine(double angle) { return __builtin_complex(sin(angle), cos(angle)); }
static int classify(double value) { return __builtin_fpclassify(1, 2, 4, 5, 3, value); }
static void fail_assertion(char *function, char *file, int line, char *condition) { fail("an assertion failed", condition); }

static void repeat_pattern(uint8_t *to, uint8_t *pattern, size_t size) {
  while (size-- > 0) to[size] = pattern[size % 16];
}

static const struct { const char *name; void *address; } replacements[] = {
    BOTH(printf), BOTH(fprintf), BOTH(dprintf), BOTH(sprintf), BOTH(snprintf), BOTH(sscanf),
    {"setjmp", apple_setjmp}, {"_setjmp", apple_setjmp}, {"longjmp", apple_longjmp}, {"_longjmp", apple_longjmp},
    {"__stdinp", &stdin}, {"__stdoutp", &stdout}, {"__stderrp", &stderr}, {"__error", __errno_location},
    {"_tlv_bootstrap", thread_local_entry}, {"__chkstk_darwin", probe_stack}, {"__stack_chk_guard", &stack_guard},
    {"_DefaultRuneLocale", &locale}, {"__maskrune", has_class}, {"__tolower", tolower}, {"__toupper", toupper},
    {"memset_pattern16", repeat_pattern}, {"__sincos_stret", sine_and_cosine}, {"__exp10", exp10},
    {"__fpclassifyd", classify}, {"__assert_rtn", fail_assertion}, {"atexit", atexit},
};

/* The functions whose types and constants are the same in glibc, as far as the tests use them. */
static const char *const same =
    " malloc calloc realloc free valloc mprotect signal exit _exit _Exit abort __cxa_atexit __stack_chk_fail getenv getpid"
    " qsort bsearch abs labs atoi atol atof strtol strtoll strtoul strtoull strtod time clock gettimeofday pthread_create"
    " pthread_join memcpy memmove memset memcmp memchr bzero strlen strnlen strcmp strncmp strcpy strncpy strcat strchr"
    " strrchr strstr strspn strcspn strdup strerror puts putchar fputs fputc fgets fwrite fread fflush fopen fclose write"
    " sqrt cbrt pow exp log log2 log10 sin cos tan asin acos atan atan2 fmod floor ceil trunc round frexp ldexp fma rint"
    " nearbyint sqrtf powf expf logf sinf cosf fmodf floorf ceilf truncf roundf rintf nearbyintf fmaf frexpf ldexpf ";

enum { MAX_UNKNOWN = 1024 };
static const char *unknown_names[MAX_UNKNOWN];
static uint8_t *unknown_pages;

static void report_unknown(int number, siginfo_t *info, void *context) {
  size_t index = ((uint8_t *)info->si_addr - unknown_pages) / PAGE;
  if (index < MAX_UNKNOWN && unknown_names[index]) fail("the loader has nothing for this import", unknown_names[index]);
  signal(number, SIG_DFL);
}

static uint64_t find_in_system(const char *spelling) {
  static int unknown_count;
  const char *name = spelling + 1;
  for (size_t index = 0; index < COUNT(replacements); index++)
    if (strcmp(name, replacements[index].name) == 0) return (uint64_t)replacements[index].address;
  for (const char *at = same; (at = strstr(at + 1, name));)
    if (at[-1] == ' ' && at[strlen(name)] == ' ') return (uint64_t)dlsym(RTLD_DEFAULT, name);
  if (strncmp(name, "_Unwind_", 8) == 0) return (uint64_t)dlsym(RTLD_DEFAULT, name);
  if (unknown_count == MAX_UNKNOWN) fail("too many unknown imports", name);
  unknown_names[unknown_count] = spelling;
  return (uint64_t)(unknown_pages + PAGE * unknown_count++);
}

/* Unwinding. */

enum { REGULAR_PAGE = 2, MODE = 0x0f000000, DWARF_MODE = 0x03000000 };
struct unwind_header { uint32_t version, common, common_count, personalities, personality_count, index, index_count; };
struct unwind_index { uint32_t function, page, lsda; };
struct unwind_page { uint32_t kind; uint16_t entries, count, encodings, encoding_count; };

static uint8_t *section_named(struct image *image, const char *name) {
  struct segment *text = image->segments[image->segments[0]->access == 0];
  for (int each = 0; each < text->section_count; each++)
    if (strncmp(text->sections[each].name, name, 16) == 0) return (uint8_t *)(text->sections[each].address + image->slide);
  return 0;
}

/* The encoding of the function that holds an offset, or 0. */
static uint32_t find_encoding(uint8_t *table, uint64_t offset) {
  struct unwind_header *header = (struct unwind_header *)table;
  struct unwind_index *index = (struct unwind_index *)(table + header->index), *end = index + header->index_count - 1;
  if (offset < index->function || offset >= end->function) return 0;
  while (index[1].function <= offset) index++;
  struct unwind_page *page = (struct unwind_page *)(table + index->page);
  uint32_t *entries = (uint32_t *)((uint8_t *)page + page->entries), last = page->count - 1;
  if (page->kind == REGULAR_PAGE) {
    while (entries[2 * last] > offset) last--;
    return entries[2 * last + 1];
  }
  while (index->function + (entries[last] & 0xffffff) > offset) last--;
  uint32_t number = entries[last] >> 24;
  if (number < header->common_count) return ((uint32_t *)(table + header->common))[number];
  return ((uint32_t *)((uint8_t *)page + page->encodings))[number - header->common_count];
}

/* It takes the place of libgcc's own. The third base is where the function starts. */
void *_Unwind_Find_FDE(uint8_t *address, void **bases) {
  for (struct image *image = images; image < images + image_count; image++) {
    uint8_t *table = section_named(image, "__unwind_info");
    uint32_t encoding = table ? find_encoding(table, address - image->base) : 0;
    if ((encoding & MODE) != DWARF_MODE) continue;
    uint8_t *entry = section_named(image, "__eh_frame") + (encoding & 0xffffff);
    bases[0] = bases[1] = 0;
    bases[2] = entry + 8 + *(int64_t *)(entry + 8);
    return entry;
  }
  return ((void *(*)(void *, void *))dlsym(RTLD_NEXT, "_Unwind_Find_FDE"))(address, bases);
}

/* Loading. */

static uint64_t read_number(uint8_t **at) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    value |= (uint64_t)(**at & 0x7f) << shift;
    if (*(*at)++ < 0x80) return value;
  }
}

/* Walks the trie of exports. A node has the size of what it says of its own name, that, and then its edges. */
static uint64_t find_export(struct image *image, const char *spelling) {
  const char *rest = spelling;
  for (uint8_t *node = image->exports; node;) {
    uint64_t size = read_number(&node);
    if (*rest == 0 && size > 0) return read_number(&node), (uint64_t)image->base + read_number(&node);
    uint8_t *edge = node + size + 1;
    int edge_count = node[size];
    for (node = 0; !node && edge_count-- > 0;) {
      size_t length = strlen((char *)edge);
      int matches = strncmp(rest, (char *)edge, length) == 0;
      edge += length + 1;
      uint64_t child = read_number(&edge);
      if (matches) node = image->exports + child, rest += length;
    }
  }
  return 0;
}

static uint64_t bind(struct image *image, struct fixups *fixups, uint32_t index) {
  if (index >= fixups->import_count || fixups->import_format > 2) fail("a pointer has no import", image->path);
  uint32_t *entry = (uint32_t *)((uint8_t *)fixups + fixups->imports) + index * fixups->import_format;
  const char *spelling = (char *)fixups + fixups->names + (*entry >> 9);
  int ordinal = (int8_t)*entry;
  uint64_t address = 0;
  /* A weak definition is looked for in every image. */
  for (int each = 0; ordinal == -3 && !address && each < image_count; each++) address = find_export(&images[each], spelling);
  if (ordinal >= 1 && ordinal <= image->library_count)
    address = image->libraries[ordinal - 1] ? find_export(image->libraries[ordinal - 1], spelling) : find_in_system(spelling);
  if (!address && !(*entry & 0x100)) fail("its library does not have this", spelling);
  return address + (fixups->import_format == 2 ? (int32_t)entry[1] : 0);
}

static void follow_chains(struct image *image, struct fixups *fixups) {
  uint32_t *by_segment = (uint32_t *)((uint8_t *)fixups + fixups->starts);
  if (by_segment[0] != image->segment_count) fail("the chains are for other segments", image->path);
  for (int index = 0; index < image->segment_count; index++) {
    if (by_segment[1 + index] == 0) continue;
    struct starts *starts = (struct starts *)((uint8_t *)by_segment + by_segment[1 + index]);
    if (!(image->segments[index]->access & PROT_WRITE)) fail("a chain is in a segment that is not writable", image->path);
    /* In format 6 a pointer counts from the header, and in format 2 it is an address. */
    uint64_t origin = starts->format == 6 ? (uint64_t)image->base : image->slide;
    for (int page = 0; page < starts->count; page++) {
      uint8_t *start = image->base + starts->offset + page * starts->page_size;
      for (uint64_t at = starts->firsts[page], step = at != 0xffff; step != 0; at += 4 * step) {
        if (at + 8 > starts->page_size) fail("a chain leaves its page", image->path);
        uint64_t *pointer = (uint64_t *)(start + at), link = *pointer;
        step = link >> 51 & 0xfff;
        *pointer = link >> 63 ? bind(image, fixups, link & 0xffffff) + (link >> 24 & 0xff) : origin + (link & 0xfffffffff);
      }
    }
  }
}

static void map_segments(struct image *image) {
  int first = image->segments[0]->access == 0;
  struct segment *last = image->segments[image->segment_count - 1];
  uint64_t low = image->segments[first]->address, size = last->address + last->memory_size - low;
  uint64_t room = (uint64_t)mmap(0, size + 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  image->base = (uint8_t *)((room + PAGE - 1) & -PAGE);
  image->slide = (uint64_t)image->base - low;
  for (int index = first; index < image->segment_count; index++) {
    struct segment *segment = image->segments[index];
    memcpy((void *)(segment->address + image->slide), image->file + segment->offset, segment->file_size);
  }
  __builtin___clear_cache((char *)image->base, (char *)image->base + size);
}

static void prepare_thread_locals(struct image *image, struct section *section) {
  uint8_t type = section->flags, *start = (uint8_t *)(section->address + image->slide);
  if (type == THREAD_DATA || type == THREAD_ZEROS) {
    if (!image->thread_data) image->thread_data = start, image->thread_align = 16 << section->align;
    image->thread_size = start + section->size - image->thread_data;
  }
  if (type != DESCRIPTORS) return;
  if (!(((struct header *)image->file)->flags & HAS_THREAD_LOCALS)) fail("its header hides its thread-locals", image->path);
  for (size_t index = 0; index < section->size / sizeof(struct descriptor); index++)
    ((struct descriptor *)start)[index].image = image - images;
}

static void construct(struct image *image, struct section *section) {
  uint8_t type = section->flags, *start = (uint8_t *)(section->address + image->slide);
  for (size_t at = 0; type == CONSTRUCTORS && at < section->size; at += 8) (*(void (**)(void))(start + at))();
  for (size_t at = 0; type == CONSTRUCTOR_OFFSETS && at < section->size; at += 4)
    ((void (*)(void))(image->base + *(uint32_t *)(start + at)))();
}

static void for_each_section(struct image *image, void visit(struct image *, struct section *)) {
  for (int index = 0; index < image->segment_count; index++)
    for (int each = 0; each < image->segments[index]->section_count; each++) visit(image, &image->segments[index]->sections[each]);
}

static struct image *load(const char *path);

/* A library of the tests is beside the program. */
static struct image *load_library(struct image *user, const char *name) {
  char *path;
  if (strcmp(name, "/usr/lib/libSystem.B.dylib") == 0) return 0;
  if (strncmp(name, "@rpath/", 7) != 0 || asprintf(&path, "%s/%s", dirname(strdup(user->path)), name + 7) < 0)
    fail("the loader cannot find this library", name);
  return load(path);
}

static struct image *load(const char *path) {
  struct stat status;
  int descriptor = open(path, O_RDONLY);
  if (descriptor < 0 || fstat(descriptor, &status) != 0 || image_count == MAX_IMAGES) fail("cannot load it", path);
  struct image *image = &images[image_count++];
  struct header *header = mmap(0, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (header == MAP_FAILED || header->magic != 0xfeedfacf || header->cpu != 0x0100000c) fail("it is not for macOS on arm64", path);
  *image = (struct image){.path = path, .file = (uint8_t *)header};

  struct fixups *fixups = 0;
  uint8_t *at = (uint8_t *)(header + 1);
  for (uint32_t left = header->command_count; left > 0; left--, at += ((struct command *)at)->size) {
    struct command *command = (struct command *)at;
    if (command->kind == SEGMENT) image->segments[image->segment_count++] = (struct segment *)at;
    if (command->kind == LOAD_DYLIB) image->libraries[image->library_count++] = load_library(image, (char *)at + command->offset);
    if (command->kind == EXPORTS && command->length > 0) image->exports = image->file + command->offset;
    if (command->kind == FIXUPS) fixups = (struct fixups *)(image->file + command->offset);
    if (command->kind == MAIN) image->entry = command->offset;
  }
  if (!fixups) fail("it has no chained fixups", path);
  map_segments(image);
  follow_chains(image, fixups);
  for_each_section(image, prepare_thread_locals);
  for (int index = 0; index < image->segment_count; index++) {
    struct segment *segment = image->segments[index];
    int access = segment->flags & READ_ONLY_AFTERWARDS ? PROT_READ : segment->access;
    if (access != 0) mprotect((void *)(segment->address + image->slide), segment->memory_size, access);
  }
  for_each_section(image, construct);
  return image;
}

int main(int count, char **arguments, char **environment) {
  if (count < 2) fail("give it a program", arguments[0]);
  fill_locale();
  unknown_pages = mmap(0, MAX_UNKNOWN * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = report_unknown, .sa_flags = SA_SIGINFO}, 0);
  struct image *program = load(arguments[1]);
  return ((int (*)(int, char **, char **))(program->base + program->entry))(count - 1, arguments + 1, environment);
}
