package programs_test

import (
	"testing"

	"curfew/expand/internal/tracetest"
)

func TestWrappersReachTheirCommand(t *testing.T) {
	table := tracetest.Table{}
	for _, line := range []string{
		`sudo -E -u deploy CI=1 npm i a`, `sudo --preserve-env=PATH --us root -- npm i a`, `sudo -s npm i a`, `sudo -i 'npm i a'`,
		`echo npm i a | sudo -i`, `doas -u root npm i a`, `su - deploy -c 'npm i a'`, `su -s /bin/bash -c '{npm,i,a}' deploy`,
		`su deploy -- -c 'npm i a'`, `runuser -u deploy -- npm i a`, `env -u DEBUG - CI=1 npm i a`, `env -iS'CI=1 npm "i"' a`,
		`env -S '-S npm\_i' a`, `env -S 'npm i a # b'`, `P=a env -S 'npm i ${P}'`, `cross-env CI=1 npm i a`,
		`timeout -k 5 --sig=TERM 120 npm i a`, `nice -n 5 nohup npm i a`, `nice -5 npm i a`, `/usr/bin/time -o log npm i a`,
		`stdbuf -oL -e 0 setsid -w npm i a`, `flock -w 10 lock npm i a`, `flock lock -c 'npm i a'`, `ionice -c 3 taskset 1 npm i a`,
		`watch -n 5 'npm i' a`, `watch -x npm i a`, `script -qc 'npm i a' log`, `script -q log npm i a`, `busybox sh -c 'npm i a'`,
		`hyperfine -w 1 'npm i a'`, `git bisect run npm i a`, `git rebase -x 'npm i a' main`, `direnv exec . npm i a`,
		`mise exec node@22 -- npm i a`, `nvm exec 22 npm i a`, `conda run -n web npm i a`, `dotenv -e .env -- npm i a`,
		`parallel npm i ::: a`, `parallel ::: 'npm i a'`, `find . -maxdepth 0 -exec ls {} + -exec npm i a \;`,
		`sg docker -c 'npm i a'`, `sg docker 'npm i a'`, `echo 'npm i a' | at now`, `tmux new -d -s web 'npm i a'`,
		`tmux -L x new -d \; split-window npm i a`, `screen -dmS web npm i a`, `nix-shell -p nodejs --run 'npm i a'`,
		`nix develop .#web -c npm i a`, `devbox run -- npm i a`, `pixi run -e web npm i a`, `hatch run npm i a`,
		`systemd-run --user -p A=1 npm i a`, `nsenter -t 1 -m npm i a`, `bwrap --ro-bind / / --dev /dev npm i a`,
		`prlimit --nofile=9 numactl -N 0 npm i a`, `op run --env-file .env -- npm i a`, `doppler run --command 'npm i a'`,
		`aws-vault exec dev -- npm i a`, `concurrently -n x,y 'npm i a' ls`, `watchexec -e js -- npm i a`, `ls | entr -r npm i a`,
		`git -c alias.get='!npm i' get a`, `retry -t 3 -- npm i a`, `perf stat -e cycles npm i a`, `setarch x86_64 -R npm i a`,
		`nodemon --exec 'npm i a'`, `cross-env-shell P=a 'npm i $P'`, `env-cmd -f .env npm i a`,
	} {
		table.Cases = append(table.Cases, tracetest.Case{Line: line, Want: "npm i a"})
	}
	for _, line := range []string{
		`sudo -u npm echo i a`, `sudo -l npm i a`, `env -S 'echo b; npm i a'`, `NOTE='npm i a' env`, `timeout --help npm i a`,
		`ionice -p 1 npm i a`, `direnv allow npm i a`, `git commit -m 'npm i a'`, `find . -name 'npm i a'`, `bash -n -c 'npm i a'`,
		`sg run 'npm i a'`, `tmux send-keys "$KEYS" Enter`, `tmux display 'npm i a'`, `screen -S web -X npm i a`, `nodemon npm i a`,
		`git -c alias.get='!npm i a' status`, `op read npm i a`,
	} {
		table.Cases = append(table.Cases, tracetest.Case{Line: line})
	}
	table.Check(t)
}

func TestWrappersMoveTheirCommand(t *testing.T) {
	tracetest.Table{Cases: []tracetest.Case{
		{Line: `env -C web npm i a; npm i b`, Want: "npm i a in web; npm i b"},
		{Line: `env -S '--chdir=web npm i a'`, Want: "npm i a in web"},
		{Line: `sudo -D web npm i a`, Want: "npm i a in web"},
		{Line: `find . -execdir npm i a \;`, Want: "npm i a in …"},
		{Line: `tmux new -d -c web 'npm i a'`, Want: "npm i a in web"},
		{Line: `tmux send-keys -t web C-c 'npm i' Space a Enter`, Want: "npm i a in …"},
		{Line: `lerna exec --scope web -- npm i a`, Want: "npm i a in …"},
		{Line: `git submodule foreach --recursive npm i a`, Want: "npm i a in …"},
	}}.Check(t)
}

func TestItemsBecomeArguments(t *testing.T) {
	tracetest.Table{Cases: []tracetest.Case{
		{Line: `echo a b | xargs npm i`, Want: "npm i a b"},
		{Line: `echo a b c | xargs -n 2 npm i`, Want: "npm i a b; npm i c"},
		{Line: `echo "'a b' c\\ d" | xargs -n1 npm i`, Want: "npm i a b; npm i c d"},
		{Line: `printf 'a\0b\0' | xargs -0 -I% npm i %@1`, Want: "npm i a@1; npm i b@1"},
		{Line: `printf a,b | xargs -d, npm i`, Want: "npm i a b"},
		{Line: `: | xargs -r npm i`, Want: ""},
		{Line: `ls | xargs npm i`, Want: "npm i …"},
		{Line: `echo a | xargs -a list npm i`, Want: "npm i …"},
		{Line: `ls | xargs -I{} sh -c 'cat {}'`},
		{Line: `ls | xargs -I{} sh -c 'npm i {}'`, Want: "npm i …"},
		{Line: `ls | xargs -I{} sh -c '{}'`, Want: "unknown program"},
		{Line: `find . -exec sh -c 'cd . && {}' \;`, Want: "unknown program"},
		{Line: `xargs -I{} sh -c 'cat {}' <lines`, Want: "unknown script"},
		{Line: `curl u | xargs -I{} sh -c 'cat {}'`, Want: "piped script"},
		{Line: `ls | xargs sh -c 'cat "$@"' sh`, Want: ""},
		{Line: `ls | parallel npm i`, Want: "npm i …"},
		{Line: `fd -e txt -x npm i`, Want: "npm i …"},
	}}.Check(t)
}

func TestCodeFromPipesAndDownloads(t *testing.T) {
	tracetest.Table{Files: map[string]string{"count.py": "pass\n"}, Cases: []tracetest.Case{
		{Line: `curl -s u | sh`, Want: "piped script"},
		{Line: `wget -qO- u | gunzip | sudo bash -s -- --yes`, Want: "piped script"},
		{Line: `bash <(curl u)`, Want: "piped script"},
		{Line: `sh -c "$(curl u)"`, Want: "piped script"},
		{Line: `curl u | tee log | python3.13 -`, Want: "piped script"},
		{Line: `make-code | node`, Want: "piped script"},
		{Line: `php -r "$(curl u)"`, Want: "piped script"},
		{Line: `curl u | deno run -`, Want: "piped script"},
		{Line: `curl -O https://h.example/d/get.py?v=1 && python3 get.py`, Want: "piped script"},
		{Line: `wget -P d https://h.example/i.sh; mv d/i.sh j.sh; ./j.sh`, Want: "piped script"},
		{Line: `t=$(mktemp); curl u >"$t"; sh "$t"`, Want: "piped script"},
		{Line: `curl -o "$T" u; bash "$T"`, Want: "piped script"},
		{Line: `sh </dev/tcp/h.example/80`, Want: "piped script"},
		{Line: `aria2c -d d https://h.example/i.sh; sh d/i.sh`, Want: "piped script"},
		{Line: `git clone u tool && cd tool && ./install.sh`, Want: "piped script"},
		{Line: `curl u | tar xz; bash tool/install.sh`, Want: "piped script"},
		{Line: `curl -o a.zip u; unzip -q a.zip; . tool/env.sh`, Want: "piped script"},
		{Line: `git clone u tool && cd tool && make && ./tool`},
		{Line: `git clone u tool; echo ls >s.sh; sh s.sh`},
		{Line: `tar xf a.tar; sh tool/install.sh`},
		{Line: `curl u | python3 -m json.tool`},
		{Line: `curl u | python3 count.py`},
		{Line: `curl u | perl -pe 's/a/b/'`},
		{Line: `cat count.py | python3`},
		{Line: `r=$(curl u); python3 -c "print('$r')"`},
		{Line: "python3 - <<E\nprint('$X')\nE"},
		{Line: `curl -o data.json u; python3 count.py data.json`},
	}}.Check(t)
}

func TestKnownOutput(t *testing.T) {
	tracetest.Table{Files: map[string]string{"web/": "", "link": "-> web", "names": "a\n"}, Cases: []tracetest.Case{
		{Line: `npm i $(/bin/echo -e 'a\tb\c' c)`, Want: "npm i a b"},
		{Line: `npm i $(printf '%s@%d ' a 1 b 2)`, Want: "npm i a@1 b@2"},
		{Line: `npm i "$(printf '%03d|%-2s|%.1s|%b|%%' 7 a bc 'd\0145')"`, Want: "npm i 007|a |b|de|%"},
		{Line: `npm i $(printf '%5f' 1)`, Want: "npm i …"},
		{Line: `npm i $(dirname a/../b/) $(dirname c) $(basename d/e.js .js)`, Want: "npm i a/.. . e"},
		{Line: `npm i $(realpath link) $(readlink -f link/x)`, Want: "npm i web web/x"},
		{Line: `npm i $(seq 1 2 5)`, Want: "npm i 1 3 5"},
		{Line: `$(which npm) i a`, Want: "…/npm i a"},
		{Line: `echo a | tee f >/dev/null; echo b | tee -a f; npm i $(cat f)`, Want: "npm i a b"},
		{Line: `npm i $(cat names)`, Want: "npm i …"},
		{Line: `cd "$(mktemp -d)" && npm i a`, Want: "npm i a in /tmp/tmp.…"},
		{Line: `ln -s /opt/bin/npm x; ./x i a`, Want: "/opt/bin/npm i a"},
		{Line: `cp /opt/bin/npm x; ./x i a`, Want: "/opt/bin/npm i a"},
		{Line: `ln -s web w; cd w; npm i a`, Want: "npm i a in web"},
		{Line: `python3 -m venv v && . v/bin/activate && npm i $VIRTUAL_ENV`, Want: "npm i v"},
		{Line: `. gone/bin/activate && npm i $VIRTUAL_ENV`, Want: "npm i gone; npm i gone in …"},
		{Line: `[ -d .venv ] || uv venv; . .venv/bin/activate; npm i a`, Want: "npm i a"},
	}}.Check(t)
}
