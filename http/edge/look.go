package edge

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"parlor/domain/room"
	"parlor/http/internal/web"
)

const (
	// lookLife is how long an edge may serve a logo that has been replaced or erased.
	lookLife     = time.Minute
	maxLookFiles = 256
)

// lookPath matches a match's logo, and the stylesheet of an accent colour.
var lookPath = regexp.MustCompile(`^/(logo/[0-9A-Z]{26}/[0-9A-Z]{26}|accent/[0-9a-f]{6}\.css)$`)

// lookCache keeps the files of matches' looks, which a whole hall asks for at once.
type lookCache struct {
	origin  *origin
	fetches singleflight.Group

	mu    sync.Mutex
	files map[string]*lookFile
}

type lookFile struct {
	contentType string
	caching     string
	body        []byte
	expires     time.Time
}

func (f *lookFile) write(w http.ResponseWriter) error {
	w.Header().Set("Content-Type", f.contentType)
	w.Header().Set("Cache-Control", f.caching)
	_, _ = w.Write(f.body) // A client that has gone needs no answer.
	return nil
}

// get returns nil if the origin has no such file, and must say why itself.
func (c *lookCache) get(path string) *lookFile {
	file, _, _ := c.fetches.Do(path, func() (any, error) {
		c.mu.Lock()
		file := c.files[path]
		c.mu.Unlock()
		if file == nil || !c.origin.cfg.Hub.Now().Before(file.expires) {
			file = c.fetch(path)
			c.keep(path, file)
		}
		return file, nil
	})
	return file.(*lookFile)
}

func (c *lookCache) keep(path string, file *lookFile) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.files, path)
	if file == nil {
		return
	}
	for other := range c.files {
		if len(c.files) < maxLookFiles {
			break
		}
		delete(c.files, other)
	}
	c.files[path] = file
}

func (c *lookCache) fetch(path string) *lookFile {
	// No client's context is used: many may be waiting for this one answer.
	ctx, cancel := context.WithTimeout(context.Background(), fetchLimit)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.origin.cfg.Origin.String()+path, nil)
	if err != nil {
		return nil
	}
	req.Header.Set(web.EdgeHeader, c.origin.edgeID)
	res, err := c.origin.requests.RoundTrip(req)
	if err != nil {
		return nil
	}
	defer res.Body.Close()
	body, err := io.ReadAll(io.LimitReader(res.Body, room.MaxLogoBytes+1))
	if err != nil || res.StatusCode != http.StatusOK || len(body) > room.MaxLogoBytes {
		return nil
	}
	return &lookFile{res.Header.Get("Content-Type"), res.Header.Get("Cache-Control"), body, c.origin.cfg.Hub.Now().Add(lookLife)}
}
