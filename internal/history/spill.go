package history

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"
)

// spill is a temporary file of batches, which a log shares with its snapshots.
type spill struct {
	file  *os.File
	users atomic.Int64

	mu  sync.Mutex
	end int64
}

// extent is the place of one batch, stored as an Arrow IPC stream.
type extent struct{ offset, length int64 }

func newSpill() (*spill, error) {
	folder := os.Getenv("TMPDIR")
	if folder == "" {
		folder = "/var/tmp" // On disk, whereas /tmp is often memory.
	}
	file, err := os.CreateTemp(folder, "motes-history-")
	if err != nil && folder == "/var/tmp" {
		file, err = os.CreateTemp("", "motes-history-")
	}
	if err != nil {
		return nil, noRoom(err)
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	s := &spill{file: file}
	s.users.Store(1)
	return s, nil
}

func noRoom(err error) error {
	return fmt.Errorf("%w; set TMPDIR to a folder with room for the recording, or record less often", err)
}

func (s *spill) write(batch arrow.Record) (extent, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	tail := io.NewOffsetWriter(s.file, s.end)
	stream := ipc.NewWriter(tail, ipc.WithSchema(batch.Schema()))
	err := stream.Write(batch)
	if err == nil {
		err = stream.Close()
	}
	if err != nil {
		return extent{}, noRoom(err)
	}
	length, _ := tail.Seek(0, io.SeekCurrent) // Cannot fail.
	s.end += length
	return extent{s.end - length, length}, nil
}

func (s *spill) read(place extent) (arrow.Record, error) {
	stream, err := ipc.NewReader(io.NewSectionReader(s.file, place.offset, place.length))
	if err != nil {
		return nil, err
	}
	return stream.Read()
}
