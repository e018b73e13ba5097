package load

import (
	"bytes"
	"compress/gzip"
	"io"
	"path"
	"regexp"
	"strconv"
	"sync"
)

var (
	scriptImport = regexp.MustCompile(`(?m)^import (?:[^;]* from )?"([^"]+)"`)
	// againSpread is how a Ducks page that follows a rematch in place spreads its new stream.
	againSpread = regexp.MustCompile(`(?m)^const FOLLOW = ([\d.]+);`)

	unpackers = sync.Pool{New: func() any { return new(gzip.Reader) }}
)

// unpack returns a copy of a body, without any gzip.
func unpack(body []byte) []byte {
	unpacker := unpackers.Get().(*gzip.Reader)
	defer unpackers.Put(unpacker)
	if unpacker.Reset(bytes.NewReader(body)) != nil {
		return bytes.Clone(body)
	}
	plain, _ := io.ReadAll(unpacker) // A page that is cut short names no player.
	return plain
}

// assetsOf lists the paths of a page's styles, scripts and icons.
func assetsOf(page []byte) (paths []string) {
	const prefix = "/static/"
	for _, rest := range bytes.Split(page, []byte(`="`+prefix))[1:] {
		paths = append(paths, prefix+string(rest[:max(0, bytes.IndexAny(rest, `"#`))]))
	}
	return paths
}

// scripts reads each of a site's scripts once, however many phones fetch it.
type scripts struct {
	mu      sync.Mutex
	imports map[string][]string
	spread  float64
}

func (s *scripts) importsOf(name string, body []byte) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	imports, known := s.imports[name]
	if known {
		return imports
	}
	body = unpack(body)
	for _, found := range scriptImport.FindAllSubmatch(body, -1) {
		imports = append(imports, path.Join(path.Dir(name), string(found[1])))
	}
	if found := againSpread.FindSubmatch(body); found != nil {
		s.spread, _ = strconv.ParseFloat(string(found[1]), 64) // It is digits.
	}
	s.imports[name] = imports
	return imports
}

// following says how the site's pages follow a rematch. Those of the first
// release are loaded again, within a millisecond for each player.
func (s *scripts) following() (msPerPlayer float64, inPlace bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.spread == 0 {
		return 1, false
	}
	return s.spread, true
}
