// A stub appends its start to the file that REPORTS names, as one write of
// fields that end in NUL: the directory, each watched variable, the number of
// arguments, its own name and the arguments. WATCHED is given to the compiler.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static char report[1 << 16];
static DWORD size;

static void add(const char *prefix, const char *text) {
	size += snprintf(report + size, sizeof report - size, "%s%s", prefix, text) + 1;
	if (size >= sizeof report) exit(2);
}

int _dowildcard = 0;

int main(int argc, char **argv) {
	char text[MAX_PATH], name[MAX_PATH];
	const char *watched[] = {WATCHED};

	GetCurrentDirectoryA(sizeof text, text);
	add("", text);
	for (size_t i = 0; i < sizeof watched / sizeof *watched; i++) {
		const char *value = getenv(watched[i]);
		add(value ? "=" : "", value ? value : "");
	}
	add("", itoa(argc - 1, text, 10));
	GetModuleFileNameA(NULL, text, sizeof text);
	_splitpath(text, NULL, NULL, name, NULL);
	add("", strlwr(name));
	for (int i = 1; i < argc; i++) add("", argv[i]);

	HANDLE file = CreateFileA(getenv("REPORTS"), FILE_APPEND_DATA, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_ALWAYS, 0, NULL);
	if (!WriteFile(file, report, size, &size, NULL)) return 2;
	if (!strcmp(name, "probe")) {
		const char *wanted = argc > 1 ? argv[1] : "";
		puts(!strcmp(wanted, "script") ? "npm i printed" : !strcmp(wanted, "directory") ? "web" : "printed words");
	}
	return !strcmp(name, "fails");
}
