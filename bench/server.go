package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// warmUp is the time that a server gets to start watching, and to tidy. A trial of one or two runs gives it less.
const warmUp = 3 * time.Second

// A server is a process that answers each line with a JSON value.
type server struct {
	cmd     *exec.Cmd
	in      io.WriteCloser
	replies *json.Decoder
}

func (t *track) start(name string, args ...string) (*server, error) {
	cmd := t.command(name, args...)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	return &server{cmd, in, json.NewDecoder(out)}, errors.Join(inErr, outErr, cmd.Start())
}

func (s *server) stop() error { return errors.Join(s.in.Close(), s.cmd.Wait()) }

// server starts an MCP server and lets it warm up.
func (t *track) server(binary string) (*server, error) {
	s, err := t.start(binary, "mcp")
	if err != nil {
		return nil, err
	}
	if _, err := s.ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}`); err != nil {
		return nil, errors.Join(err, s.stop())
	}
	_, _ = io.WriteString(s.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n") // a failure shows in the next call
	time.Sleep(min(warmUp, time.Duration(t.runs)*time.Second))
	return s, nil
}

type arguments = map[string]any

func (s *server) call(tool string, args arguments) (Lap, error) {
	return s.ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, encode(args)))
}

func encode(args arguments) string {
	text, _ := json.Marshal(args) // plain data
	return string(text)
}

func (s *server) ask(method, params string) (Lap, error) {
	var reply struct {
		Result *struct {
			IsError bool
			Content []struct{ Text string }
		}
	}
	start := time.Now()
	fmt.Fprintf(s.in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
	if err := s.replies.Decode(&reply); err != nil || reply.Result == nil || reply.Result.IsError {
		return Lap{}, errors.Join(fmt.Errorf("the server failed %s: %v", method, reply.Result), err)
	}
	lap := Lap{Wall: time.Since(start)}
	for _, content := range reply.Result.Content {
		lap.Lines += strings.Count(content.Text, "\n") + 1
	}
	return lap, nil
}
