package edge

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"parlor/domain"
	"parlor/http/batch"
	"parlor/http/hub"
	"parlor/http/internal/web"
	"parlor/projections/live"
)

// MaxOriginConnections is as many as an edge has use for.
const MaxOriginConnections = 1024

const (
	// fetchLimit bounds a connection to the origin, and a fetch that clients wait for together.
	fetchLimit = 5 * time.Second
	// maxFrameBytes is far more than any public view takes.
	maxFrameBytes = 1 << 20
)

var errOriginUnreachable = domain.NewRefusal(domain.Unavailable, "", "refusal.originUnreachable")

// origin is an edge's connections to its origin.
type origin struct {
	cfg      Config
	edgeID   string
	polls    *http.Transport
	requests *http.Transport
	uploads  *http.Transport
	batches  *batch.Queue
	fetches  atomic.Int64
	warnings rate.Sometimes
}

func newOrigin(cfg Config, edgeID string) *origin {
	// Each use has its own connections, so that slow uploads cannot hold up
	// moves, nor moves hold up polls.
	share := max(1, cfg.OriginConnections/16)
	requests := cfg.newTransport(13 * share)
	return &origin{
		cfg:      cfg,
		edgeID:   edgeID,
		warnings: rate.Sometimes{Interval: time.Minute},
		polls:    cfg.newTransport(share),
		requests: requests,
		batches:  batch.NewQueue(batch.Client{Origin: cfg.Origin.String(), Transport: requests}),
		uploads:  cfg.newTransport(2 * share),
	}
}

func (cfg *Config) newTransport(connections int) *http.Transport {
	dial := cfg.Dial
	if dial == nil {
		dial = (&net.Dialer{Timeout: fetchLimit}).DialContext
	}
	return &http.Transport{
		DialContext:         dial,
		TLSHandshakeTimeout: fetchLimit,
		MaxConnsPerHost:     connections,
		MaxIdleConnsPerHost: connections,
		// Idle connections go before the origin closes them, which could cut off a command.
		IdleConnTimeout:       20 * time.Second,
		ResponseHeaderTimeout: 2 * time.Minute,
		DisableCompression:    true,
	}
}

func (o *origin) close() {
	for _, transport := range []*http.Transport{o.polls, o.requests, o.uploads} {
		transport.CloseIdleConnections()
	}
}

func (o *origin) warnUnreachable(err error) {
	o.warnings.Do(func() { o.cfg.Log.Warn("the origin does not answer", "origin", o.cfg.Origin.String(), "error", err) })
}

// fetched is the origin's answer to a GET.
type fetched struct {
	status int
	header http.Header
	body   []byte
}

// get reads at most limit bytes of an answer. It takes no client's context, since many may be waiting for it.
func (o *origin) get(transport http.RoundTripper, path string, limit int64) (fetched, error) {
	ctx, cancel := context.WithTimeout(context.Background(), fetchLimit)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, o.cfg.Origin.String()+path, nil)
	if err != nil {
		return fetched{}, err
	}
	req.Header.Set(web.EdgeHeader, o.edgeID)
	res, err := transport.RoundTrip(req)
	if err != nil {
		return fetched{}, err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(io.LimitReader(res.Body, limit))
	if err != nil {
		return fetched{}, err
	}
	return fetched{status: res.StatusCode, header: res.Header, body: body}, nil
}

// frame fetches a topic's current frame. Its error is a refusal.
func (o *origin) frame(topic string) (live.Frame, error) {
	o.fetches.Add(1)
	f, err := o.poll(topic)
	if err != nil && domain.CodeOf(err) == "" {
		o.warnUnreachable(err)
		return live.Frame{}, errOriginUnreachable
	}
	return f, err
}

func (o *origin) poll(topic string) (live.Frame, error) {
	res, err := o.get(o.polls, pathOf(topic)+"poll", maxFrameBytes)
	if err != nil {
		return live.Frame{}, err
	}
	version, err := strconv.ParseInt(strings.Trim(res.header.Get("ETag"), `W/"`), 10, 64)
	if res.status == http.StatusOK && err == nil && json.Valid(res.body) {
		return live.Frame{
			Mark: domain.Mark{Topic: topic, Version: version, Beat: res.header.Get(hub.BeatHeader)},
			Data: res.body,
			At:   o.cfg.Hub.Now(),
		}, nil
	}
	var reply struct{ Error domain.Refusal }
	if json.Unmarshal(res.body, &reply) == nil && (reply.Error.Code == domain.NotFound || reply.Error.Code == domain.Unavailable) {
		reply.Error.ID = domain.RefusalID(reply.Error.Message)
		return live.Frame{}, &reply.Error
	}
	return live.Frame{}, fmt.Errorf("a poll was answered with status %d and no view", res.status)
}
