// Package source finds the source of a running program's functions, identifies it, and translates kernels around it.
//
// A cell imports far more than a formula needs, and loading all that takes seconds. So only the
// function's own package is read, with those of the user's that it reaches; Motes's kernels are embedded.
package source

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"io"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// Function is what is known of a function's source.
type Function struct {
	Name string
	// Text is its source, and that of all it uses outside Motes's kernels and the standard library.
	Text string
	// Digest is the SHA-256 of that, apart from comments and layout. Without the source, or if
	// the function captures variables, it depends on the whole program.
	Digest string
	// Variables says that it reads package variables. Whether they change depends on code outside the digest.
	Variables bool
	// Err says why the source is not known.
	Err error

	pkg  *pkg
	node ast.Node
}

var (
	found   = map[uintptr]*Function{}
	literal = regexp.MustCompile(`\.func\d+(\.\d+)*$`)
)

// Find returns the source of a function that is not nil.
func Find(function any) *Function {
	mu.Lock()
	defer mu.Unlock()
	entry := reflect.ValueOf(function).Pointer()
	if found[entry] == nil {
		frame := frameAt(entry)
		f := &Function{Name: strings.TrimPrefix(path.Base(frame.Function), "main.")}
		if literal.MatchString(f.Name) {
			f.Name = "a function literal"
		}
		if f.Err = f.locate(frame); f.Err != nil {
			f.Digest = fmt.Sprintf("%x", sha256.Sum256(append(programDigest(), frame.Function...)))
		}
		found[entry] = f
	}
	return found[entry]
}

// frameAt describes the function that starts at an address, though its first instruction may be inlined from another.
func frameAt(entry uintptr) runtime.Frame {
	frames := runtime.CallersFrames([]uintptr{entry + 1, 0})
	for {
		if frame, more := frames.Next(); frame.Func != nil || !more {
			return frame
		}
	}
}

// split returns the import path and the name within it of a function, as the runtime names it.
func split(function string) (importPath, name string) {
	folder, base := path.Split(function)
	base, name, _ = strings.Cut(base, ".")
	return folder + base, name
}

func (f *Function) locate(frame runtime.Frame) (err error) {
	importPath, name := split(frame.Function)
	ours := embedded[importPath] != nil
	switch {
	case strings.HasSuffix(name, "-fm") || strings.Contains(name, "[") || !literal.MatchString(name) && strings.Contains(name, "."):
		return errors.New("it is a method or a generic function; give a plain function that calls it")
	case ours:
		f.pkg, err = parseEmbedded(importPath)
	case !filepath.IsAbs(frame.File):
		return errors.New("the program does not say where its source is; build it without -trimpath")
	default:
		f.pkg, err = parseAround(frame.File)
	}
	if err != nil {
		return fmt.Errorf("its source cannot be read (%w); run the program where it was built", err)
	}
	if f.node = f.pkg.function(name); literal.MatchString(name) {
		if f.node, err = f.pkg.literal(frame); err != nil {
			return err
		}
	}
	if f.node == nil {
		return errChanged(frame.File)
	}
	r := &reach{digest: sha256.New()}
	if ours {
		fmt.Fprint(r.digest, frame.Function)
	} else {
		r.add(f.pkg, f.node, "")
	}
	f.Text, f.Digest, f.Variables = strings.Join(r.texts, "\n\n"), fmt.Sprintf("%x", r.digest.Sum(nil)), r.variables
	for _, node := range r.seen {
		name := fset.File(node.Pos()).Name()
		if file, err := os.Stat(name); err != nil || file.ModTime().After(built()) {
			return errChanged(name)
		}
	}
	return r.err
}

func errChanged(file string) error {
	return fmt.Errorf("%s has changed since this program was built; build it again", file)
}

func (p *pkg) function(name string) ast.Node {
	for id, decl := range p.declarations {
		if fn, ok := decl.(*ast.FuncDecl); ok && id.Name == name {
			return fn
		}
	}
	return nil
}

// literal returns the innermost function literal that has code on the frame's line.
func (p *pkg) literal(frame runtime.Frame) (ast.Node, error) {
	var candidates []ast.Node
	for _, file := range p.files {
		if fset.File(file.Pos()).Name() != frame.File {
			continue
		}
		for node := range ast.Preorder(file) {
			fn, ok := node.(*ast.FuncLit)
			if !ok || len(fn.Body.List) == 0 || frame.Line < fset.Position(fn.Pos()).Line ||
				frame.Line > fset.Position(fn.Body.List[len(fn.Body.List)-1].End()).Line {
				continue
			}
			candidates = append(slices.DeleteFunc(candidates, func(outer ast.Node) bool {
				return holds(outer, fn.Pos()) && fset.Position(outer.Pos()).Line < frame.Line
			}), fn)
		}
	}
	if len(candidates) > 1 {
		return nil, fmt.Errorf("%s:%d: several functions begin on this line; give each a line of its own", frame.File, frame.Line)
	}
	return cmp.Or(candidates...), nil
}

var started = time.Now()

// built returns a time at which the program agreed with its source.
var built = sync.OnceValue(func() time.Time {
	name, _ := os.Executable() // Stat reports a failure.
	program, err := os.Stat(name)
	if err != nil || strings.HasSuffix(filepath.Dir(name), "-d") { // There, go run has just found it current in its cache.
		return started
	}
	return program.ModTime()
})

var programDigest = sync.OnceValue(func() []byte {
	digest := sha256.New()
	name, _ := os.Executable() // Open reports a failure.
	program, err := os.Open(name)
	if err == nil {
		_, err = io.Copy(digest, program)
		err = errors.Join(err, program.Close())
	}
	if err != nil {
		fmt.Fprint(digest, started) // Then no other run counts as the same code.
	}
	return slices.Clip(digest.Sum(nil))
})
