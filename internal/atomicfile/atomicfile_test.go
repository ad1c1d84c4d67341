package atomicfile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect checks the content of a file and how many entries its folder has.
func expect(t *testing.T, path, content string, entries int) {
	t.Helper()
	got, err := os.ReadFile(path)
	found, _ := os.ReadDir(filepath.Dir(path))
	if err != nil || string(got) != content || len(found) != entries {
		t.Errorf("read %q, %v, among %v; want %q among %d entries", got, err, found, content, entries)
	}
}

func TestFailureKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "deeper", "f")
	check(t, Write(path, text("old")))
	err := Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return syscall.ENOSPC
	})
	if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "free some space") {
		t.Errorf("got %v", err)
	}
	func() {
		defer func() { _ = recover() }()
		_ = Write(path, func(io.Writer) error { panic("bug") })
	}()
	expect(t, path, "old", 1)
}

func TestOnlyAbandonedDraftsAreRemoved(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "f")
	for _, name := range []string{draftPrefix + "KILLED" + draftSuffix, "mine.tmp"} {
		check(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	check(t, Write(path, func(w io.Writer) error {
		check(t, Write(path, text("inner")))
		expect(t, path, "inner", 3)
		return text("outer")(w)
	}))
	expect(t, path, "outer", 2)
}

func TestConcurrentWritersNeverMix(t *testing.T) {
	const size = 100_000
	path := filepath.Join(t.TempDir(), "f")
	var writers sync.WaitGroup
	for _, letter := range "abcd" {
		writers.Go(func() {
			for range 25 {
				err := Write(path, text(strings.Repeat(string(letter), size)))
				got, _ := os.ReadFile(path)
				if err != nil || len(got) != size || bytes.Count(got, got[:1]) != size {
					t.Errorf("read %d bytes, perhaps mixed; error %v", len(got), err)
				}
			}
		})
	}
	writers.Wait()
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	check(t, os.WriteFile(target, nil, 0o600))
	check(t, os.Symlink(target, link))
	check(t, Write(link, text("new")))
	expect(t, target, "new", 1)
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v; want mode 0600", info, err)
	}
}

func TestPipeIsWrittenInPlace(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	check(t, syscall.Mkfifo(pipe, 0o600))
	reader, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	check(t, err)
	defer func() { _ = reader.Close() }()
	check(t, Write(pipe, text("through")))
	if got, err := io.ReadAll(reader); string(got) != "through" {
		t.Errorf("read %q, %v", got, err)
	}
}

func TestFoldersAreRefused(t *testing.T) {
	for _, path := range []string{"", t.TempDir(), t.TempDir() + "/missing/"} {
		if err := Write(path, text("x")); err == nil || !strings.Contains(err.Error(), "give a file name") {
			t.Errorf("%q: got %v", path, err)
		}
	}
}
