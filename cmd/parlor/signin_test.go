package main

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"parlor/http/config"
)

func TestTheFlagsOfSignIn(t *testing.T) {
	t.Parallel()
	const client = " --oidc-client-id a --oidc-client-secret b"
	for args, want := range map[string]string{
		"--oidc-issuer https://id.example.org/realm/ --oidc-claim hd=a=b" + client: "https://id.example.org/realm/ id.example.org [{hd a=b}]",
		"--oidc-title Acme --oidc-issuer http://127.0.0.1:9000" + client:           "http://127.0.0.1:9000 Acme []",
		"--oidc-issuer http://[::1]:9000 --oidc-title Acme" + client:               "http://[::1]:9000 Acme []",
		"--oidc-issuer http://localhost:9000" + client:                             "http://localhost:9000 localhost []",

		"--oidc-issuer http://id.example.org" + client:                                   "unless the provider is on loopback",
		"--oidc-issuer http://localhost.example.org" + client:                            "unless the provider is on loopback",
		"--oidc-issuer id.example.org" + client:                                          "it must look like",
		"--oidc-issuer https://id.example.org/.well-known/openid-configuration" + client: "it must look like",

		"--oidc-issuer https://id.example.org": "go together",
		client:                                 "go together",
		"--twitch-client-id a":                 "--twitch-client-secret go together",
		"--discord-client-secret a":            "--discord-client-secret go together",
		"--oidc-claim hd":                      "it must look like hd=",
		"--oidc-claim hd=example.org":          "need --oidc-issuer",
	} {
		var in config.SignIn
		flags := flag.NewFlagSet("serve", flag.ContinueOnError)
		signInFlags(flags, &in)
		err := parseFlags(flags, strings.Fields(args), func(string) string { return "" })
		if err == nil {
			err = checkSignIn(in)
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s %s %v", in.Issuer, in.Title, in.Claims)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %q, want %q", args, got, want)
		}
	}
}
