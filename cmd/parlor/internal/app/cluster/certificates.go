package cluster

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/crypto/acme/autocert"

	"parlor/eventstore/cluster"
)

// sharedCache is the certificates and challenges of all nodes. A balancer may send the authority to any of them.
type sharedCache struct {
	node  *cluster.Node
	local autocert.Cache
}

// cacheEntry without data is one that is missing, or is to be deleted.
type cacheEntry struct {
	Name string
	Data []byte
}

// ShareCertificates implements app.Cluster.
func (n *node) ShareCertificates(local autocert.Cache) autocert.Cache {
	c := sharedCache{node: n.Node, local: local}
	cluster.Answer(n.Node, "/certificates/get", local.Get)
	cluster.Answer(n.Node, "/certificates/set", func(ctx context.Context, entry cacheEntry) (bool, error) {
		return true, c.setLocally(ctx, entry)
	})
	return c
}

// Get keeps what it finds on another node, for a start without that one.
func (c sharedCache) Get(ctx context.Context, name string) ([]byte, error) {
	data, err := c.local.Get(ctx, name)
	if !errors.Is(err, autocert.ErrCacheMiss) {
		return data, err
	}
	found := make(chan []byte, len(c.node.Others()))
	c.askOthers(ctx, func(ctx context.Context, place int) {
		if data, err := cluster.Ask[[]byte](ctx, c.node, place, "/certificates/get", name); err == nil {
			found <- data
		}
	})
	if len(found) == 0 {
		return nil, autocert.ErrCacheMiss
	}
	data = <-found
	if err := c.local.Put(ctx, name, data); err != nil {
		return nil, err
	}
	return data, nil
}

func (c sharedCache) Put(ctx context.Context, name string, data []byte) error {
	return c.set(ctx, cacheEntry{Name: name, Data: data})
}

func (c sharedCache) Delete(ctx context.Context, name string) error {
	return c.set(ctx, cacheEntry{Name: name})
}

func (c sharedCache) set(ctx context.Context, entry cacheEntry) error {
	err := c.setLocally(ctx, entry)
	c.askOthers(ctx, func(ctx context.Context, place int) {
		// A node that is away asks for what it lacks, and renews what is old.
		_, _ = cluster.Ask[bool](ctx, c.node, place, "/certificates/set", entry)
	})
	return err
}

func (c sharedCache) setLocally(ctx context.Context, entry cacheEntry) error {
	if entry.Data == nil {
		return c.local.Delete(ctx, entry.Name)
	}
	return c.local.Put(ctx, entry.Name, entry.Data)
}

func (c sharedCache) askOthers(ctx context.Context, ask func(ctx context.Context, place int)) {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	var all sync.WaitGroup
	for _, place := range c.node.Others() {
		all.Go(func() { ask(ctx, place) })
	}
	all.Wait()
}
