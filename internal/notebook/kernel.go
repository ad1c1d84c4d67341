package notebook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-zeromq/zmq4"
)

// Kernel is a running "motes" kernel. It executes one cell at a time.
type Kernel struct {
	ctx          context.Context // Ends with the kernel's process.
	stop         context.CancelCauseFunc
	exited       chan struct{}
	socketDir    string
	key          string
	shell, iopub zmq4.Socket
	published    chan message
}

// message holds what is used here of a message in Jupyter's wire protocol, version 5.
type message struct {
	kind, parent string
	content      []byte
}

type header struct {
	ID      string `json:"msg_id"`
	Kind    string `json:"msg_type"`
	Session string `json:"session"`
	Version string `json:"version"`
}

const delimiter = "<IDS|MSG>"

// Start starts the kernel with dir as its working directory. It ends with ctx, or on Close.
func Start(ctx context.Context, dir string) (*Kernel, error) {
	spec, err := readSpec()
	if err != nil {
		return nil, err
	}
	k := &Kernel{key: rand.Text(), exited: make(chan struct{}), published: make(chan message)}
	if k.socketDir, err = os.MkdirTemp("", "motes"); err != nil {
		return nil, err
	}
	k.ctx, k.stop = context.WithCancelCause(ctx)
	quiet := zmq4.WithLogger(log.New(io.Discard, "", 0))
	retry := []zmq4.Option{quiet, zmq4.WithDialerRetry(20 * time.Millisecond), zmq4.WithDialerMaxRetries(-1)}
	k.shell = zmq4.NewDealer(k.ctx, append(retry, zmq4.WithID(zmq4.SocketIdentity("motes")))...)
	k.iopub = zmq4.NewSub(k.ctx, retry...)
	if err = k.launch(spec, dir); err != nil {
		close(k.exited)
	} else {
		err = k.connect()
	}
	if err != nil {
		k.stop(err)
		k.Close()
		return nil, fmt.Errorf("starting the kernel: %w; gonb-setup -check says more", context.Cause(k.ctx))
	}
	return k, nil
}

// launch starts the process. Its sockets are files in a private folder, so no port is opened.
func (k *Kernel) launch(spec Spec, dir string) error {
	file := filepath.Join(k.socketDir, "connection.json")
	connection, _ := json.Marshal(map[string]any{
		"transport": "ipc", "ip": filepath.Join(k.socketDir, "s"), "key": k.key, "signature_scheme": "hmac-sha256",
		"shell_port": 1, "iopub_port": 2, "stdin_port": 3, "control_port": 4, "hb_port": 5,
	})
	if err := os.WriteFile(file, connection, 0o600); err != nil {
		return err
	}
	if i := slices.Index(spec.Argv, "{connection_file}"); i >= 0 {
		spec.Argv[i] = file
	}
	var output bytes.Buffer
	cmd := exec.CommandContext(k.ctx, spec.Argv[0], append(spec.Argv[1:], "-raw_error")...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) } // A running cell too.
	cmd.WaitDelay = 10 * time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = cmd.Wait()
		k.stop(fmt.Errorf("the kernel ended (%v): %s", cmd.ProcessState, bytes.TrimSpace(output.Bytes())))
		close(k.exited)
	}()
	return nil
}

func (k *Kernel) connect() error {
	address := "ipc://" + filepath.Join(k.socketDir, "s-")
	err := errors.Join(k.shell.Dial(address+"1"), k.iopub.Dial(address+"2"))
	if err != nil {
		return err
	}
	if err := k.iopub.SetOption(zmq4.OptionSubscribe, ""); err != nil {
		return err
	}
	go k.receive(k.shell, func(message) {}) // Replies only repeat what is published.
	go k.receive(k.iopub, func(m message) {
		select {
		case k.published <- m:
		case <-k.ctx.Done():
		}
	})
	// What is published before the subscription takes hold is lost, so ask until an answer comes.
	for {
		if _, err := k.send("kernel_info_request", struct{}{}); err != nil {
			return err
		}
		select {
		case <-k.published:
			return nil
		case <-k.ctx.Done():
			return k.ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (k *Kernel) receive(socket zmq4.Socket, deliver func(message)) {
	for {
		received, err := socket.Recv()
		if err != nil {
			return
		}
		frames := received.Frames
		i := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
		var own, parent header
		if i >= 0 && len(frames) > i+5 && json.Unmarshal(frames[i+2], &own) == nil && json.Unmarshal(frames[i+3], &parent) == nil {
			deliver(message{own.Kind, parent.ID, frames[i+5]})
		}
	}
}

func (k *Kernel) send(kind string, content any) (id string, err error) {
	id = rand.Text()
	frames := [][]byte{[]byte(delimiter), nil}
	signature := hmac.New(sha256.New, []byte(k.key))
	for _, part := range []any{header{id, kind, "motes", "5.3"}, struct{}{}, struct{}{}, content} {
		frame, err := json.Marshal(part)
		if err != nil {
			return "", err
		}
		signature.Write(frame)
		frames = append(frames, frame)
	}
	frames[1] = fmt.Appendf(nil, "%x", signature.Sum(nil))
	return id, k.shell.SendMulti(zmq4.NewMsgFrom(frames...))
}

// Execute runs a cell and returns its outputs, less those that update in place, such as a
// progress bar. If the cell fails, the outputs so far are returned with the error.
func (k *Kernel) Execute(code string) ([]Output, error) {
	outputs := []Output{}
	id, err := k.send("execute_request", map[string]any{"code": code, "silent": false, "store_history": true, "allow_stdin": false})
	for err == nil {
		var m message
		select {
		case m = <-k.published:
		case <-k.ctx.Done():
			return outputs, context.Cause(k.ctx)
		}
		var content struct {
			Output
			State     string         `json:"execution_state"`
			Transient map[string]any `json:"transient"`
		}
		if m.parent != id {
			continue
		}
		err = json.Unmarshal(m.content, &content)
		content.Type = m.kind
		switch last := len(outputs) - 1; {
		case content.State == "idle":
			return outputs, failure(outputs)
		case m.kind == "stream" && last >= 0 && outputs[last].Stream == content.Stream:
			outputs[last].Text += content.Text
		case m.kind == "stream", m.kind == "error", m.kind == "display_data" && content.Transient["display_id"] == nil:
			content.tidy()
			outputs = append(outputs, content.Output)
		}
	}
	return outputs, err
}

// failure returns the cell's error, if it had one, after what it wrote to stderr. A figure
// that plots.Show could not draw is a failure too, though it lets the cell go on.
func failure(outputs []Output) error {
	text := printed(outputs, "stderr")
	if i := slices.IndexFunc(outputs, func(o Output) bool { return o.Type == "error" }); i >= 0 {
		text += strings.Join(outputs[i].Traceback, "\n")
	} else if !strings.Contains("\n"+text, "\nplots: ") {
		return nil
	}
	return errors.New(strings.TrimSpace(text))
}

// Close stops the kernel and waits for it to end.
func (k *Kernel) Close() {
	k.stop(errors.New("the kernel is closed"))
	<-k.exited
	_, _, _ = k.shell.Close(), k.iopub.Close(), os.RemoveAll(k.socketDir)
}

// Run executes the notebook's code in a new kernel working in dir, and returns a copy with the
// new outputs. It stops at the first cell that fails, and then returns the copy with the error.
func (nb *Notebook) Run(ctx context.Context, dir string) (*Notebook, error) {
	ran := *nb
	ran.Cells = slices.Clone(nb.Cells)
	code := ran.code()
	for _, cell := range code {
		cell.Outputs, cell.ExecutionCount = []Output{}, []byte("null")
	}
	kernel, err := Start(ctx, dir)
	if err != nil {
		return &ran, err
	}
	defer kernel.Close()
	for i, cell := range code {
		cell.ExecutionCount = fmt.Append(nil, i+1)
		if cell.Outputs, err = kernel.Execute(string(cell.Source)); err != nil {
			return &ran, fmt.Errorf("cell [%d] failed: %w", i+1, err)
		}
	}
	return &ran, nil
}

// code returns the code cells.
func (nb *Notebook) code() []*Cell {
	var cells []*Cell
	for i := range nb.Cells {
		if nb.Cells[i].Type == "code" {
			cells = append(cells, &nb.Cells[i])
		}
	}
	return cells
}
