// Package mcpserver offers curfew's checks to an agent over the Model Context Protocol.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"curfew/cmd/internal/screen"
	"curfew/cmd/internal/version"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/finding"
)

// structuredSince is the first protocol revision whose results have structuredContent.
const structuredSince = "2025-06-18"

const instructions = "Before you add a dependency, call check_packages, and follow the fix of any error finding. " +
	"check_command tells how a whole shell command would be answered, without running it."

// Serve answers one client until its input ends or ctx is done. project is an absolute path.
func Serve(ctx context.Context, judge *policy.Judge, project string, in io.Reader, out io.Writer) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "curfew", Version: version.Number}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}, // the list never changes
	})
	t := tools{judge, project}
	server.AddTool(checkPackagesTool(), handle(ctx, t.checkPackages))
	server.AddTool(explainPolicyTool(), handle(ctx, t.explainPolicy))
	server.AddTool(checkCommandTool(), handle(ctx, t.checkCommand))
	err := server.Run(ctx, newLines(in, out))
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// A result is a tool's document. It is an error only if nothing could be checked.
type result struct {
	document any
	isError  bool
}

// handle makes a handler of a tool whose arguments are the fields of A. An error
// of the tool is told to the model as text, so that it can mend its call.
func handle[A any](serving context.Context, tool func(context.Context, A) (result, error)) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (answer *mcp.CallToolResult, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				answer = refusal(fmt.Errorf("[%s] curfew failed (%v): tell the user that nothing was checked", finding.InternalError, cause))
			}
		}()
		// The SDK waits for calls when it stops, so a signal must end their look-ups.
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(serving, cancel)()

		var arguments A
		if err := decode(request.Params.Arguments, &arguments); err != nil {
			return refusal(err), nil
		}
		r, err := tool(ctx, arguments)
		if err != nil {
			return refusal(err), nil
		}
		var text strings.Builder
		if err := screen.WriteJSON(&text, r.document); err != nil {
			return nil, err
		}
		answer = &mcp.CallToolResult{IsError: r.isError, Content: []mcp.Content{&mcp.TextContent{Text: text.String()}}}
		if request.ProtocolVersion() >= structuredSince {
			answer.StructuredContent = json.RawMessage(text.String())
		}
		return answer, nil
	}
}

func refusal(err error) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: safetext.Clean(err.Error())}}}
}

func decode(data json.RawMessage, arguments any) error {
	if len(data) == 0 {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(arguments)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("unexpected %s in %s", wrong.Value, strings.TrimSuffix("arguments."+wrong.Field, "."))
	}
	if err != nil {
		return fmt.Errorf("%s: pass only the arguments of the tool's input schema", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}
