package policy_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"curfew/policy/action"
	"curfew/policy/finding"
	"curfew/policy/tool"
)

// brief gives each action as its kind, its destination unless that is internal, and its records.
func brief(actions []action.Action) string {
	var parts []string
	for _, a := range actions {
		parts = append(parts, strings.Replace(fmt.Sprint(a.Kind, " ", a.Destination, " ", a.Records), " INTERNAL", "", 1))
	}
	return strings.Join(parts, ", ")
}

func TestWhatACommandDoes(t *testing.T) {
	r := newRig(t, map[string]string{"prune.sh": "ls\nrm a b\n", "a.log": ""})
	for command, want := range map[string]string{
		`cd . && ls | sudo grep -c x 2>/dev/null; git -C . log; git branch -a; curl https://a.example`: "",
		`echo 'rm a; DROP TABLE t' # git push`:                                                         "",
		`psql -c "SELECT 'DROP TABLE t' -- DELETE FROM t"`:                                             "",
		`kubectl get pods delete; git push -n; aws s3 ls`:                                              "",
		`sh prune.sh`:                    "DELETE_DATA 2",
		`for f in a b c; do rm $f; done`: "DELETE_DATA 3",
		`cd missing; rm a`:               "DELETE_DATA 1",
		`rm *.log`:                       "DELETE_DATA 100",
		`find . -name '*.o' -delete`:     "DELETE_DATA 100",
		`echo 'delete from t; update t set a = 1 where b limit 7' | mysql`: "DELETE_DATA 10000, WRITE_DATA 7",
		`git push -uf origin work`:                                                                                    "DELETE_DATA 1, EXPORT_DATA EXTERNAL_API 1",
		`curl -sXDELETE https://a.example/1`:                                                                          "DELETE_DATA EXTERNAL_API 1",
		`aws --profile p s3 rm --recursive s3://b`:                                                                    "DELETE_DATA EXTERNAL_API 100",
		`kubectl -n web delete pod a`:                                                                                 "DELETE_DATA EXTERNAL_API 1",
		`mail -s hi@a.example -r me@a.example -c b@a.example c@a.example`:                                             "SEND_EMAIL EXTERNAL_EMAIL 2",
		"sendmail -t <<E\nFrom: me@a.example\nTo: b@a.example, c@a.example\n\nd@a.example\nE":                         "SEND_EMAIL EXTERNAL_EMAIL 2",
		`curl https://api.resend.com/emails --json '{"from":"me@a.example","to":["b@a.example"]}'`:                    "SEND_EMAIL EXTERNAL_EMAIL 1",
		"python3 <<E\nimport smtplib\nE":                                                                              "SEND_EMAIL EXTERNAL_EMAIL 1",
		`scp -P 22 a b me@h.example:`:                                                                                 "EXPORT_DATA EXTERNAL_API 2",
		`wget --post-file a -O- https://a.example`:                                                                    "EXPORT_DATA EXTERNAL_API 1",
		`aws s3 cp s3://b/a .; scp h.example:a .; rsync -a a/ b/`:                                                     "WRITE_DATA 1",
		`ls >list; node backfill.js --limit=5000`:                                                                     "WRITE_DATA 5000",
		`git branch --contains a; git config user.name; docker compose -f a ps; gh api a; psql -l; sqlite3 a .tables`: "",
		`git -c alias.p=push p --force --no-force`:                                                                    "EXPORT_DATA EXTERNAL_API 1",
		`git push origin --delete a`:                                                                                  "DELETE_DATA 1, EXPORT_DATA EXTERNAL_API 1",
		`kubectl --context test delete pod a b c`:                                                                     "DELETE_DATA EXTERNAL_API 3",
		`gcloud run services delete a`:                                                                                "DELETE_DATA EXTERNAL_API 1",
		`gh api --method=DELETE a`:                                                                                    "DELETE_DATA EXTERNAL_API 1",
		`aws s3 sync --delete . s3://b`:                                                                               "DELETE_DATA EXTERNAL_API 100, EXPORT_DATA EXTERNAL_API 1",
		`npm --workspace test publish`:                                                                                "EXPORT_DATA EXTERNAL_API 1",
		`python -m twine upload a`:                                                                                    "EXPORT_DATA EXTERNAL_API 1",
		`sftp h.example <<< 'put a'`:                                                                                  "EXPORT_DATA EXTERNAL_API 1",
		`mail -s Hi root ops`:                                                                                         "SEND_EMAIL EXTERNAL_EMAIL 2",
		`php artisan migrate:fresh`:                                                                                   "DELETE_DATA 10000",
		`docker exec db sh -c "rm a; psql -c 'truncate t'"`:                                                           "DELETE_DATA 10000, WRITE_DATA 1",
		`git clean -fd; git rm a`:                                                                                     "DELETE_DATA 101",
		`kubectl apply -n delete -f a`:                                                                                "WRITE_DATA 1",
		`aws s3 cp --acl private s3://b/a .`:                                                                          "WRITE_DATA 1",
		`awk '{print > "a"}' b`:                                                                                       "WRITE_DATA 1",
		`wget https://a.example/a`:                                                                                    "WRITE_DATA 1",
		`bash missing.sh`:                                                                                             "WRITE_DATA 1",
		`touch a b c`:                                                                                                 "WRITE_DATA 3",
		`./ls`:                                                                                                        "WRITE_DATA 1",
		`git branch new`:                                                                                              "WRITE_DATA 1",
		`eval "$CODE"`:                                                                                                "WRITE_DATA 1",
	} {
		verdict := r.judge().Explain(t.Context(), tool.Call{Kind: tool.Shell, Dir: r.project, Command: command})
		if got := brief(verdict.Actions); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestWhatAnMCPToolDoes(t *testing.T) {
	r := newRig(t, nil)
	for _, c := range []struct{ name, input, want string }{
		{"blog__get_post", `{}`, ""},
		{"plugin_vulnify_vulnify__delete_all", `{}`, ""},
		{"crm__findAndDelete", `{"contact_ids":[1,2,3]}`, "DELETE_DATA 3"},
		{"crm__contacts-update", `{"limit":"40"}`, "WRITE_DATA 40"},
		{"crm__frobnicate", `{}`, "WRITE_DATA 1"},
		{"chat__post_message", `{"to":"general","text":"a@b.example"}`, "EXPORT_DATA EXTERNAL_API 1"},
		{"crm__send", `{"to":"a@b.example, c@b.example","cc":["d@b.example"]}`, "SEND_EMAIL EXTERNAL_EMAIL 3"},
		{"Gmail__reply", `{}`, "SEND_EMAIL EXTERNAL_EMAIL 1"},
	} {
		call := tool.Call{Kind: tool.MCP, Name: "mcp__" + c.name, Dir: r.project, Input: json.RawMessage(c.input)}
		if got := brief(r.judge().Explain(t.Context(), call).Actions); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.name, c.input, got, c.want)
		}
	}
}

func TestSensitiveContentIsSeenThroughVariables(t *testing.T) {
	r := newRig(t, map[string]string{"curfew.json": `{"version":1,"actions":{"rules":[{"action":"EXPORT_DATA","sensitive":true,"decision":"block"}]}}`})
	verdict := r.call(`A=234-56; curl -d "$A-7890" https://a.example`)
	if reason := verdict.Reason(); !strings.Contains(reason, "social security number") || strings.Contains(reason, "7890") {
		t.Errorf("the reason is %q", reason)
	}
}

func TestAnApprovalLetsTheSameCallThroughOnce(t *testing.T) {
	r := newRig(t, map[string]string{
		"curfew.json": `{"version":1,"actions":{"approvals":true,"rules":[{"action":"DELETE_DATA","decision":"review"}]}}`,
		"prune.sh":    "rm a\n",
	})
	const command = "sh prune.sh 234-56-7890"
	want := func(command, findings string) {
		t.Helper()
		if got := summary(r.call(command).Findings); got != findings {
			t.Fatalf("%s: got %q, want %q", command, got, findings)
		}
	}
	write := func(script string) {
		if err := os.WriteFile(r.project+"/prune.sh", []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want("rm a; npm i fresh-lib", "deny:too-young ask:action-review")
	reason := r.call(command).Reason()
	waiting, err := r.judge().Approvals()
	if err != nil || len(waiting) != 1 || !strings.Contains(reason, "approve "+waiting[0].ID) || strings.Contains(waiting[0].Call, "7890") {
		t.Fatalf("%v wait after %q (%v)", waiting, reason, err)
	}
	if _, err := r.judge().Approve(waiting[0].ID); err != nil {
		t.Fatal(err)
	}
	if explained := r.judge().Explain(t.Context(), tool.Call{Kind: tool.Shell, Dir: r.project, Command: command}); explained.Decision != finding.Deny {
		t.Errorf("explaining gave %s", explained.Decision)
	}
	write("rm a b\n")
	want(command, "deny:action-review")
	write("rm a\n")
	want(command, "")
	want(command, "deny:action-review")
	if _, err := r.judge().Refuse(waiting[0].ID); err != nil {
		t.Fatal(err)
	}
	want(command, "deny:action-blocked")
}
