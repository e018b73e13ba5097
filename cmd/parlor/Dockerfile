# From the top of the repository: docker build -f cmd/parlor/Dockerfile -t parlor .
ARG GO_IMAGE=golang:1.26

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY . .
ARG VERSION=unreleased
ENV CGO_ENABLED=0
RUN go build -trimpath -ldflags "-s -w -X main.release=${VERSION}" -o /image/usr/local/bin/parlor ./cmd/parlor
# The roots are for calls to a certificate authority, sign-in providers and webhooks. parlor verify needs /tmp.
RUN .ci/notices /image/usr/share/doc/parlor \
    && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt \
    && install -d -m 1777 /image/tmp \
    && install -d -m 700 -o 65532 -g 65532 /image/data /image/backups

FROM scratch
COPY --from=build /image/ /
USER 65532:65532
ENV PATH=/usr/local/bin PARLOR_DATA=/data
VOLUME /data
EXPOSE 8000 80 443
# The check reads the same variables as the server, so set its address and domain by variable.
HEALTHCHECK --interval=30s --timeout=10s --start-period=1m CMD ["parlor", "health"]
ENTRYPOINT ["parlor"]
CMD ["serve"]
