package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/motes/motes/internal/translate"
	"github.com/motes/motes/kernels"
)

// standard lists the standard packages whose declarations a kernel can use.
var standard = []string{"math", "math/bits", "iter"}

// Name returns a kernel's full name.
func Name(kernel any) string { return frameAt(reflect.ValueOf(kernel).Pointer()).Function }

// Translate returns one of Motes's kernels with functions bound to its hooks.
func Translate(kernel any, hooks map[string][]*Function) (*translate.Kernel, error) {
	mu.Lock()
	defer mu.Unlock()
	l, nodes := &loader{checked: map[*pkg]*types.Package{}}, translate.Hooks{}
	importPath, name := split(Name(kernel))
	entry, _ := l.imported(nil, importPath).Scope().Lookup(name).(*types.Func)
	for hook, functions := range hooks {
		for _, f := range functions {
			if f.Err != nil {
				return nil, f.Err
			}
			l.load(f.pkg)
			nodes[hook] = append(nodes[hook], f.node)
		}
	}
	if l.err != nil || entry == nil {
		return nil, cmp.Or(l.err, fmt.Errorf("%s is not a kernel of Motes", Name(kernel)))
	}
	translated, err := translate.Partial(fset, l.packages, func(path string) ([]byte, error) {
		return kernels.Source.ReadFile(strings.TrimPrefix(path, kernelsPath))
	}).Bind(entry, nodes)
	if refusal, ok := errors.AsType[*translate.Error](err); ok { // A cell's lines are not numbered like its program's.
		return nil, fmt.Errorf("%w\n\t%s", err, line(refusal.Position))
	}
	return translated, err
}

// line returns the text of the line at a position.
func line(at token.Position) string {
	for _, p := range parsed {
		for file, text := range p.texts {
			if file.Name() == at.Filename && at.Offset < len(text) {
				rest, _, _ := bytes.Cut(text[bytes.LastIndexByte(text[:at.Offset], '\n')+1:], []byte("\n"))
				return string(bytes.TrimSpace(rest))
			}
		}
	}
	return ""
}

// loader type-checks packages with those of their imports that a GPU can use.
type loader struct {
	checked  map[*pkg]*types.Package
	packages []*packages.Package
	err      error
}

func (l *loader) load(p *pkg) *types.Package {
	if l.checked[p] == nil {
		translated := !slices.Contains(standard, p.path)
		checked, info := p.check(func(path string) *types.Package { return l.imported(p, path) }, translated)
		if l.checked[p] = checked; translated {
			l.packages = append(l.packages, &packages.Package{Name: checked.Name(), Dir: p.path, Syntax: p.files, Types: checked, TypesInfo: info})
		}
	}
	return l.checked[p]
}

func (l *loader) imported(by *pkg, path string) *types.Package {
	var p *pkg
	var err error
	switch {
	case embedded[path] != nil:
		p, err = parseEmbedded(path)
	case slices.Contains(standard, path):
		if p = parsed[path]; p == nil {
			if p, err = parseImport(path, ""); err == nil {
				parsed[path] = p
			}
		}
	case by != nil:
		p = by.imports[path]
	}
	if err != nil {
		l.err = cmp.Or(l.err, fmt.Errorf("the source of %s cannot be read (%w); run the program where it was built, or set GOROOT", path, err))
	}
	if p == nil {
		return blank(path)
	}
	return l.load(p)
}
