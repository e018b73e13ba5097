package cluster

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

const (
	dialLimit = 2 * time.Second
	// maxMessageBytes bounds the JSON that nodes send each other.
	maxMessageBytes = 1 << 20
)

func newClient(id *identity) *http.Client {
	return &http.Client{Transport: &http.Transport{
		DialContext:         (&net.Dialer{Timeout: dialLimit}).DialContext,
		TLSClientConfig:     id.config(nodeName),
		TLSHandshakeTimeout: dialLimit,
		IdleConnTimeout:     20 * time.Second,
	}}
}

// Listen takes the port of the nodes' own link. Only a holder of the secret gets past the handshake.
func (n *Node) Listen(ctx context.Context) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", linkAddr(n.cfg.Addr))
	if err != nil {
		return nil, fmt.Errorf("--cluster-addr needs the port after %s too: %w", n.cfg.Addr, err)
	}
	return tls.NewListener(listener, n.identity.config("")), nil
}

// Handler gives the node its roles, and returns the handler of its link. Requests that come by DialLeader go to site.
func (n *Node) Handler(roles Roles, site http.Handler) http.Handler {
	n.roles = roles
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.TLS.ServerName == nodeName {
			n.routes.ServeHTTP(w, r)
		} else {
			site.ServeHTTP(w, r)
		}
	})
}

// Answer makes a node answer what others Ask at a path.
func Answer[Q, A any](n *Node, path string, answer func(context.Context, Q) (A, error)) {
	n.routes.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		var question Q
		if !readJSON(w, r, &question) {
			return
		}
		reply, err := answer(r.Context(), question)
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_ = json.NewEncoder(w).Encode(reply) // The other node notices.
	})
}

func readJSON(w http.ResponseWriter, r *http.Request, into any) bool {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
	if err == nil {
		err = json.Unmarshal(body, into)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	return err == nil
}

// Ask puts a question to the node at a place in the list of peers.
func Ask[A any](ctx context.Context, n *Node, place int, path string, question any) (A, error) {
	var answer, none A
	body, err := n.post(ctx, place, path, question)
	if err != nil {
		return none, err
	}
	defer body.Close()
	text, err := io.ReadAll(io.LimitReader(body, maxMessageBytes))
	if err != nil {
		return none, err
	}
	if err := json.Unmarshal(text, &answer); err != nil {
		return none, err
	}
	return answer, nil
}

// statusError is another node's refusal.
type statusError struct {
	status int
	text   string
}

func (e *statusError) Error() string { return e.text }

func (n *Node) post(ctx context.Context, place int, path string, question any) (io.ReadCloser, error) {
	data, err := json.Marshal(question)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+linkAddr(n.cfg.Peers[place])+path, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	reply, err := n.client.Do(request)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil, errors.New("it has another PARLOR_CLUSTER_SECRET")
	}
	if err != nil {
		return nil, err
	}
	if reply.StatusCode == http.StatusOK {
		return reply.Body, nil
	}
	defer reply.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(reply.Body, maxMessageBytes)) // The status says enough.
	return nil, &statusError{status: reply.StatusCode, text: strings.TrimSpace(string(text))}
}
