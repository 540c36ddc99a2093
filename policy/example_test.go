package policy_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"curfew/expand/host"
	"curfew/policy"
	"curfew/policy/tool"
)

func ExampleJudge_Call() {
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		log.Fatal(err)
	}
	machine := host.Local()
	machine.Env = nil // no home, so the default policy applies
	judge, err := policy.New(policy.Options{Host: machine, Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	defer os.Remove(dir)

	verdict := judge.Call(context.Background(), tool.Call{Kind: tool.Shell, Dir: dir, Command: "P=acme/tool; npm i github:$P"})
	fmt.Println(verdict.Decision)
	fmt.Println(verdict.Findings[0].Message)
	// Output:
	// deny
	// github:acme/tool comes from a git repository, which the policy does not allow.
}
