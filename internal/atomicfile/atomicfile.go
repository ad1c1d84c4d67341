// Package atomicfile replaces files so that a reader, or a crash, finds either
// the old content or the new, whole.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A draft is a file being written. Its writer holds a lock on it, which the
// system drops if the writer dies: an unlocked draft is a leftover.
const (
	draftPrefix = ".motes-"
	draftSuffix = ".tmp"
)

// Write replaces the file at path with what fill writes, making parent folders as
// needed. After an error the old file is untouched. Of concurrent writers, the last
// to finish wins. The writer given to fill is buffered and is not an io.Closer.
//
// An existing file keeps its permissions, and a symbolic link keeps pointing to it.
// A pipe or device, such as /dev/stdout, cannot be replaced and is written in place.
func Write(path string, fill func(io.Writer) error) error {
	if err := write(path, fill); err != nil {
		return fmt.Errorf("writing %s: %w", path, explain(err))
	}
	return nil
}

// WriteBytes is [Write] for content that is already in memory.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func write(path string, fill func(io.Writer) error) error {
	old, err := os.Stat(path)
	switch {
	case path == "" || os.IsPathSeparator(path[len(path)-1]) || err == nil && old.IsDir():
		return errors.New("the path is empty or names a folder; give a file name")
	case err == nil && !old.Mode().IsRegular():
		stream, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(buffered(stream, fill), stream.Close())
	case err == nil:
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	sweep(folder)
	draft, err := newDraft(folder)
	if err != nil {
		return err
	}
	defer func() {
		_ = os.Remove(draft.Name()) // Already gone after the rename.
		_ = draft.Close()           // Sync has reported any failure to write.
	}()
	if old != nil {
		_ = draft.Chmod(old.Mode().Perm()) // Some file systems have no permissions.
	}
	if err := buffered(draft, fill); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	if parent, err := os.Open(folder); err == nil {
		_ = parent.Sync() // Makes the rename durable where folders can be synchronised.
		_ = parent.Close()
	}
	return nil
}

func buffered(file *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(file, 1<<16)
	err := fill(w)
	if failed := w.Flush(); failed != nil {
		return failed // The cause, which an encoder in between may have flattened to text.
	}
	return err
}

// newDraft creates and locks a draft.
func newDraft(folder string) (*os.File, error) {
	for {
		name := filepath.Join(folder, draftPrefix+rand.Text()+draftSuffix)
		draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return nil, err
		}
		// Where there are no locks this fails, but so does every sweep.
		_ = syscall.Flock(int(draft.Fd()), syscall.LOCK_EX)
		if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			return draft, nil
		}
		_ = draft.Close() // Another writer swept it away before it was locked.
	}
}

// sweep removes the drafts of writers that were killed.
func sweep(folder string) {
	dir, err := os.Open(folder)
	if err != nil {
		return
	}
	names, _ := dir.Readdirnames(-1)
	_ = dir.Close()
	for _, name := range names {
		if !strings.HasPrefix(name, draftPrefix) || !strings.HasSuffix(name, draftSuffix) {
			continue
		}
		draft, err := os.OpenFile(filepath.Join(folder, name), os.O_WRONLY, 0)
		if err != nil {
			continue
		}
		if syscall.Flock(int(draft.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
			_ = os.Remove(draft.Name())
		}
		_ = draft.Close()
	}
}

// explain keeps the draft's name out of an error, and adds a remedy for a full disk.
func explain(err error) error {
	if e, ok := err.(*fs.PathError); ok && strings.HasPrefix(filepath.Base(e.Path), draftPrefix) { //nolint:errorlint // Only a bare error may be replaced.
		err = e.Err
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		return fmt.Errorf("%w; any earlier file is untouched: free some space, or write to another disk", err)
	}
	return err
}
