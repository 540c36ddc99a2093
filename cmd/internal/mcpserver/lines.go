package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const (
	maxLineLength = mcp.DefaultMaxLineLength
	// farewell is how long calls may still finish once the client has closed its side.
	farewell = 2 * time.Second
)

// lines is MCP's stdio transport: one JSON-RPC message, or one batch, a line.
// The SDK's own ends the session at the first line that it cannot read, and
// drops the answers in flight when the input ends. This one does neither.
type lines struct {
	in       *bufio.Reader
	incoming chan jsonrpc.Message
	closed   chan struct{}
	close    func()
	calls    sync.WaitGroup // those without an answer yet

	mu      sync.Mutex
	out     io.Writer
	waiting map[jsonrpc.ID]*call
}

// A call waits for its answer.
type call struct {
	*reply
	cancelled bool
}

// A reply gathers the answers to one line, since a batch is answered as one.
type reply struct {
	batch   bool
	missing int
	answers [][]byte
}

func newLines(in io.Reader, out io.Writer) *lines {
	l := &lines{
		in: bufio.NewReader(in), out: out,
		incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), waiting: map[jsonrpc.ID]*call{},
	}
	l.close = sync.OnceFunc(func() { close(l.closed) })
	return l
}

// Connect implements [mcp.Transport].
func (l *lines) Connect(context.Context) (mcp.Connection, error) {
	go l.receive()
	return l, nil
}

// SessionID implements [mcp.Connection].
func (*lines) SessionID() string { return "" }

// Close implements [mcp.Connection].
func (l *lines) Close() error {
	l.close()
	return nil
}

// Read implements [mcp.Connection].
func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-l.incoming:
		return message, nil
	case <-l.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Write implements [mcp.Connection].
func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	c := &call{reply: &reply{}}
	if response, ok := message.(*jsonrpc.Response); ok && l.waiting[response.ID] != nil {
		c = l.waiting[response.ID]
		c.missing--
		delete(l.waiting, response.ID)
		defer l.calls.Done()
	}
	if !c.cancelled { // the SDK answers such a call, which the protocol forbids
		c.answers = append(c.answers, data)
	}
	return l.sendIfComplete(c.reply)
}

func (l *lines) sendIfComplete(r *reply) error {
	if r.missing > 0 || len(r.answers) == 0 {
		return nil
	}
	format := "%s\n"
	if r.batch {
		format = "[%s]\n"
	}
	_, err := fmt.Fprintf(l.out, format, bytes.Join(r.answers, []byte(",")))
	return err
}

func (l *lines) receive() {
	for err := error(nil); err == nil; {
		var line []byte
		line, err = l.readLine()
		for _, message := range l.admit(line) {
			select {
			case l.incoming <- message:
			case <-l.closed:
				return
			}
		}
	}
	time.AfterFunc(farewell, l.close)
	l.calls.Wait()
	l.close()
}

// readLine returns the next line. Of one that is too long it keeps just enough to tell.
func (l *lines) readLine() (line []byte, err error) {
	for {
		piece, err := l.in.ReadSlice('\n')
		if len(line) <= maxLineLength {
			line = append(line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// admit returns the messages of a line, and itself answers what is not a message.
func (l *lines) admit(line []byte) (messages []jsonrpc.Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := &reply{}
	var batch []json.RawMessage
	switch text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); {
	case len(line) > maxLineLength:
		r.refuse(jsonrpc.ID{}, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the line is longer than %d MiB", maxLineLength>>20))
	case len(text) == 0:
	case !json.Valid(text):
		r.refuse(jsonrpc.ID{}, jsonrpc.CodeParseError, "the line is not JSON")
	case json.Unmarshal(text, &batch) == nil && len(batch) > 0:
		r.batch = true
	default:
		batch = []json.RawMessage{text}
	}
	for _, data := range batch {
		if message := l.admitOne(data, r); message != nil {
			messages = append(messages, message)
		}
	}
	if l.sendIfComplete(r) != nil {
		l.close()
	}
	return messages
}

func (l *lines) admitOne(data []byte, r *reply) jsonrpc.Message {
	message, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		r.refuse(idIn(data, "id"), jsonrpc.CodeInvalidRequest, "not a JSON-RPC 2.0 message")
		return nil
	}
	switch request, ok := message.(*jsonrpc.Request); {
	case !ok:
	case request.IsCall() && l.waiting[request.ID] != nil:
		r.refuse(jsonrpc.ID{}, jsonrpc.CodeInvalidRequest, "a call with this id is still open")
		return nil
	case request.IsCall():
		l.waiting[request.ID] = &call{reply: r}
		l.calls.Add(1)
		r.missing++
	case request.Method == "notifications/cancelled":
		if c := l.waiting[idIn(request.Params, "requestId")]; c != nil {
			c.cancelled = true
		}
	}
	return message
}

// idIn returns the id in a member of an object, or the zero id if there is none.
func idIn(object []byte, member string) jsonrpc.ID {
	id, _ := jsonrpc.MakeID(gjson.GetBytes(object, member).Value())
	return id
}

func (r *reply) refuse(id jsonrpc.ID, code int64, message string) {
	// The SDK leaves out an id that JSON-RPC wants as null.
	answer, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id.Raw(), "error": jsonrpc.Error{Code: code, Message: message}})
	r.answers = append(r.answers, answer)
}
