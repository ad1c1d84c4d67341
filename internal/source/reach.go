package source

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"hash"
	"slices"
	"strconv"
)

// reach collects the declarations that a function depends on, in an order that their layout does not affect.
type reach struct {
	seen      []ast.Node
	texts     []string
	digest    hash.Hash
	variables bool
	err       error
}

func holds(node ast.Node, at token.Pos) bool { return node.Pos() <= at && at < node.End() }

// add takes in a declaration, which follows the keyword in the source, and all that it names.
func (r *reach) add(p *pkg, node ast.Node, keyword string) {
	if slices.Contains(r.seen, node) {
		return
	}
	r.seen, r.texts = append(r.seen, node), append(r.texts, keyword+string(p.text(node)))
	r.hash(p.text(node))
	r.refuseDotImports(p, node)
	names := p.resolved()
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			x, simple := n.X.(*ast.Ident)
			if imported, ok := names.Uses[x].(*types.PkgName); ok {
				r.follow(p, imported.Imported().Path(), n.Sel.Name)
			} else if simple && names.Uses[x] == nil && !p.declares(x.Name) {
				r.fail(x, "cannot tell which import "+x.Name+" is; write that name before its path")
			}
			ast.Inspect(n.X, visit)
			return false
		case *ast.Ident:
			switch object := names.ObjectOf(n); {
			case object == nil: // A blank import can hide a use, so go by the name.
				r.addNamed(p, n.Name)
			case object.Pkg() == nil || holds(node, object.Pos()):
			case object.Parent() == object.Pkg().Scope():
				r.addNamed(p, n.Name)
			default:
				r.addLocal(p, object)
			}
		}
		return true
	}
	ast.Inspect(node, visit)
}

func (r *reach) fail(at ast.Node, message string) {
	r.err = cmp.Or(r.err, fmt.Errorf("%s: %s", fset.Position(at.Pos()), message))
}

// refuseDotImports refuses a file in which a bare name may be from another of the user's packages.
func (r *reach) refuseDotImports(p *pkg, within ast.Node) {
	for _, file := range p.files {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
			if spec.Name != nil && spec.Name.Name == "." && holds(file, within.Pos()) && embedded[path] == nil && !isStandard(path) {
				r.fail(spec, "names cannot be followed through a dot import; remove the dot")
			}
		}
	}
}

// hash adds the tokens of some code, less the separators that depend on where its lines break.
func (r *reach) hash(code []byte) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
	for separator := ""; ; {
		switch _, kind, text := s.Scan(); kind {
		case token.EOF:
			fmt.Fprintln(r.digest)
			return
		case token.SEMICOLON, token.COMMA:
			separator += kind.String()
		case token.RBRACE, token.RPAREN:
			separator = ""
			fallthrough
		default:
			fmt.Fprint(r.digest, separator, cmp.Or(text, kind.String()), " ")
			separator = ""
		}
	}
}

// follow takes in a name of an imported package.
func (r *reach) follow(p *pkg, path, name string) {
	fmt.Fprintln(r.digest, path)
	if embedded[path] != nil || isStandard(path) {
		return
	}
	if p.imports[path] == nil {
		imported, err := parseImport(path, p.path)
		if err != nil {
			r.err = cmp.Or(r.err, fmt.Errorf("the source of %s cannot be read (%w); run the program where it was built", path, err))
			return
		}
		p.imports[path] = imported
	}
	r.addNamed(p.imports[path], name)
}

// declarations yields each name declared at package level, other than those of methods.
func (p *pkg) declarations(yield func(*ast.Ident, ast.Decl) bool) {
	for _, file := range p.files {
		for _, decl := range file.Decls {
			for _, name := range declared(decl) {
				if !yield(name, decl) {
					return
				}
			}
		}
	}
}

func declared(node ast.Node) (names []*ast.Ident) {
	switch n := node.(type) {
	case *ast.FuncDecl:
		if n.Recv == nil {
			return []*ast.Ident{n.Name}
		}
	case *ast.TypeSpec:
		return []*ast.Ident{n.Name}
	case *ast.ValueSpec:
		return n.Names
	case *ast.GenDecl:
		for _, spec := range n.Specs {
			names = append(names, declared(spec)...)
		}
	}
	return names
}

func (p *pkg) declares(name string) bool {
	for id := range p.declarations {
		if id.Name == name {
			return true
		}
	}
	return false
}

func (r *reach) addNamed(p *pkg, name string) {
	for id, decl := range p.declarations {
		if id.Name != name || name == "_" {
			continue
		}
		if group, ok := decl.(*ast.GenDecl); ok {
			r.addSpec(p, group, id.Pos())
		} else {
			r.add(p, decl, "")
		}
		r.addMethods(p, p.resolved().Defs[id])
		return
	}
}

// addLocal takes in what a literal has from the function around it.
func (r *reach) addLocal(p *pkg, object types.Object) {
	if v, variable := object.(*types.Var); variable {
		if v.Kind() != types.FieldVar { // Its value may be set anywhere.
			r.digest.Write(programDigest())
		}
		return
	}
	for _, file := range p.files {
		for node := range ast.Preorder(file) {
			if s, ok := node.(*ast.DeclStmt); ok && slices.ContainsFunc(declared(s.Decl), func(id *ast.Ident) bool { return id.Pos() == object.Pos() }) {
				r.addSpec(p, s.Decl.(*ast.GenDecl), object.Pos())
			}
		}
	}
}

// addSpec takes in one line of a group, or the whole group if the line's value depends on its place.
func (r *reach) addSpec(p *pkg, group *ast.GenDecl, at token.Pos) {
	spec := group.Specs[slices.IndexFunc(group.Specs, func(s ast.Spec) bool { return holds(s, at) })]
	r.variables = r.variables || group.Tok == token.VAR
	if group.Tok == token.CONST {
		counts := len(spec.(*ast.ValueSpec).Values) == 0
		for node := range ast.Preorder(spec) {
			id, ok := node.(*ast.Ident)
			counts = counts || ok && id.Name == "iota"
		}
		if counts {
			r.add(p, group, "")
			return
		}
	}
	r.add(p, spec, group.Tok.String()+" ")
}

// addMethods takes in all the methods of a type, since type parameters can call them unnamed.
func (r *reach) addMethods(p *pkg, object types.Object) {
	if _, isType := object.(*types.TypeName); !isType {
		return
	}
	named, ok := object.Type().(*types.Named)
	if !ok {
		return
	}
	for _, method := range slices.SortedFunc(named.Methods(), func(a, b *types.Func) int { return cmp.Compare(a.Name(), b.Name()) }) {
		for _, file := range p.files {
			if i := slices.IndexFunc(file.Decls, func(d ast.Decl) bool { return holds(d, method.Pos()) }); i >= 0 {
				r.add(p, file.Decls[i], "")
			}
		}
	}
}
