// The driver starts each line of its input as a command line, exactly as it is
// written, and answers with a line once the process has ended. Wine itself would
// quote the line again.
#include <stdio.h>
#include <string.h>
#include <windows.h>

enum { patience = 120 * 1000 }; // only there for a production that hangs by mistake

int main(int argc, char **argv) {
	static char line[1 << 15];
	SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
	HANDLE nul = CreateFileA("NUL", GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING, 0, NULL);

	for (int i = 1; i + 1 < argc; i += 2) SetEnvironmentVariableA(argv[i], argv[i + 1]);
	while (fgets(line, sizeof line, stdin)) {
		STARTUPINFOA start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = nul, .hStdOutput = nul, .hStdError = nul};
		PROCESS_INFORMATION process;
		const char *answer = "the shell did not start";

		line[strcspn(line, "\n")] = 0;
		// Now and then Wine fails to start a process.
		BOOL started = FALSE;
		for (int tries = 0; tries < 3 && !started; tries++) {
			started = CreateProcessA(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &process);
		}
		if (started) {
			answer = WaitForSingleObject(process.hProcess, patience) ? "the program did not end" : "";
			TerminateProcess(process.hProcess, 1);
			CloseHandle(process.hProcess);
			CloseHandle(process.hThread);
		}
		puts(answer);
		fflush(stdout);
	}
	return 0;
}
