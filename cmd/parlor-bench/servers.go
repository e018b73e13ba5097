package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"

	"parlor/cmd/internal/child"
	"parlor/http/bare"
)

// server is a process with a folder of its own.
type server struct {
	*child.Process
	dir string
}

func (s *server) stop() {
	if s.Process != nil {
		s.Stop()
	}
	_ = os.RemoveAll(s.dir) // The run's whole folder goes at the end.
}

// launch gives start a new folder and a free loopback address.
func (b *bench) launch(start func(dir, address string) (*child.Process, error)) (s *server, err error) {
	s = &server{}
	s.dir, err = os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, err
	}
	address, err := child.FreeAddress()
	if err == nil {
		s.Process, err = start(s.dir, address)
	}
	return s, err
}

func (b *bench) startParlor(ctx context.Context, flags ...string) (*server, error) {
	return b.launch(func(dir, address string) (*child.Process, error) {
		return child.Parlor(ctx, "origin", address, b.parlor, append([]string{"serve", "--data", dir}, flags...)...)
	})
}

// findProgram finds a program that Debian keeps off an ordinary user's path.
func findProgram(name string) string {
	if _, err := exec.LookPath(name); err != nil {
		return filepath.Join("/usr/sbin", name)
	}
	return name
}

// With reuseport the clients are spread over one worker for each core.
const nginxConfig = `load_module %q;
daemon off;
worker_processes auto;
worker_rlimit_nofile %[2]d;
pid nginx.pid;
events { worker_connections %[2]d; }
http {
	access_log off;
	client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
	server {
		listen %[3]s reuseport backlog=4096;
		ssl_protocols TLSv1.3; ssl_certificate %[4]q; ssl_certificate_key %[5]q;
		location = /stream { nchan_subscriber eventsource; nchan_channel_id match; nchan_subscriber_first_message newest; }
		location = /publish { nchan_publisher; nchan_channel_id match; }
	}
}
`

func (b *bench) startNchan(ctx context.Context, over protocol) (*server, error) {
	return b.launch(func(dir, address string) (*child.Process, error) {
		config := filepath.Join(dir, "nginx.conf")
		listen := address + map[protocol]string{http1: " ssl", http2: " ssl http2"}[over]
		text := fmt.Appendf(nil, nginxConfig, b.nchan, b.players+1000, listen, b.certificate.CertFile, b.certificate.KeyFile)
		if err := os.WriteFile(config, text, 0o600); err != nil {
			return nil, err
		}
		p, err := child.Serve(ctx, "nginx", address, findProgram("nginx"), "-p", dir, "-c", config, "-e", "stderr")
		if err == nil {
			p.Forks = true
			if over != plain {
				p.Site.Scheme = "https"
			}
		}
		return p, err
	})
}

func (b *bench) startRedis(ctx context.Context) (*server, error) {
	return b.launch(func(dir, address string) (*child.Process, error) {
		host, port, _ := net.SplitHostPort(address)
		return child.Serve(ctx, "Redis", address, "redis-server", "--bind", host, "--port", port, "--dir", dir,
			"--appendonly", "yes", "--appendfsync", "always", "--save", "", "--tcp-backlog", "4096")
	})
}

func (b *bench) startNATS(ctx context.Context) (*server, error) {
	return b.launch(func(_, address string) (*child.Process, error) {
		host, port, _ := net.SplitHostPort(address)
		return child.Serve(ctx, "NATS", address, findProgram("nats-server"), "--addr", host, "--port", port)
	})
}

// emptyEchoArgument makes a copy of the program serve the empty Echo handler.
const emptyEchoArgument = "serve-nothing"

func (b *bench) startEcho(ctx context.Context) (*server, error) {
	return b.launch(func(_, address string) (*child.Process, error) {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		return child.Serve(ctx, "Echo", address, self, emptyEchoArgument, address)
	})
}

func serveEmptyEcho() {
	if len(os.Args) == 3 && os.Args[1] == emptyEchoArgument {
		log.Fatal(http.ListenAndServe(os.Args[2], bare.Handler())) //nolint:gosec // Timeouts would slow down the baseline.
	}
}
