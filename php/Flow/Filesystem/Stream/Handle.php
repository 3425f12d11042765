<?php

declare(strict_types=1);

namespace Flow\Filesystem\Stream;

use Closure;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path\Address;

/**
 * An open PHP stream whose failures are exceptions.
 *
 * @internal
 */
final class Handle
{
    /** @param resource $resource */
    public function __construct(
        private readonly mixed $resource,
        private readonly string $name,
    ) {}

    /**
     * @param 'rb'|'wb'|'ab' $mode
     * @param bool $decodesChunks false leaves a chunked HTTP response as it comes, for the caller to check
     */
    public static function open(string $path, string $mode, bool $decodesChunks = false): self
    {
        // PHP resolves these links by itself, and then cannot open what a pipe's link points to.
        $url = (string) preg_replace('~^/dev/(stdin|stdout|stderr|fd/\d+)$~D', 'php://$1', $path);
        $context = !$decodesChunks && preg_match('~^https?://~i', $url) === 1 ? self::keepingChunks() : null;
        $resource = self::attempt($mode === 'rb' ? 'read' : 'write', $path, static fn(): mixed => fopen(
            $url,
            $mode,
            false,
            $context,
        ));

        // PHP's own 8 KiB buffer would only split each block into many calls.
        if (get_resource_type($resource) === 'stream' && stream_get_meta_data($resource)['stream_type'] === 'STDIO') {
            stream_set_read_buffer($resource, 0);
        }

        return new self($resource, $path);
    }

    /** A file that goes away with this object. */
    public static function temporary(): self
    {
        return new self(self::attempt('create a file in', sys_get_temp_dir(), tmpfile(...)), 'a temporary file');
    }

    /** An object store takes the upload when it is flushed, so that is where its refusal shows. */
    public function close(): void
    {
        try {
            $this->flush();
        } finally {
            self::attempt('write', $this->name, fn(): bool => fclose($this->resource));
        }
    }

    public function flush(): void
    {
        $stream = $this->stream('write');
        /** @var mixed $wrapper */
        $wrapper = stream_get_meta_data($stream)['wrapper_data'] ?? null;

        // For a wrapper without the method, fflush() reports a failure although nothing is left to do.
        if (!is_object($wrapper) || method_exists($wrapper, 'stream_flush')) {
            self::attempt('write', $this->name, static fn(): bool => fflush($stream));
        }
    }

    public function hasEnded(): bool
    {
        return feof($this->stream('read'));
    }

    /** Of a temporary file. */
    public function path(): string
    {
        return stream_get_meta_data($this->stream('read'))['uri'];
    }

    public function position(): int
    {
        return (int) ftell($this->stream('read'));
    }

    /** Fewer bytes than asked for mean the end. */
    public function read(int $length): string
    {
        $stream = $this->stream('read');

        return self::attempt('read', $this->name, function () use ($stream, $length): string|false {
            $bytes = '';

            while (($missing = $length - strlen($bytes)) > 0 && !feof($stream)) {
                $part = fread($stream, $missing);

                if ($part === false || $part === '') {
                    if (self::says($stream, 'timed_out', true)) {
                        throw RuntimeException::cannot('read', Address::shown($this->name), 'the stream timed out');
                    }

                    if ($part === false) {
                        return false;
                    }

                    // A stream that does not block has no bytes yet, which is not its end.
                    usleep(feof($stream) ? 0 : 1000);
                }

                $bytes .= $part;
            }

            return $bytes;
        });
    }

    /** @return array<string, string> those of an HTTP response after any redirects, by their names in lower case */
    public function responseHeaders(): array
    {
        $facts = stream_get_meta_data($this->stream('read'));
        /** @var list<string> $lines */
        $lines = ($facts['wrapper_type'] ?? null) === 'http' ? $facts['wrapper_data'] ?? [] : [];
        $headers = [];

        foreach ($lines as $line) {
            $colon = strcspn($line, ':');
            $headers[strtolower(substr($line, 0, $colon))] = trim(substr($line, $colon + 1));
            $headers = str_starts_with($line, 'HTTP/') ? [] : $headers;
        }

        return $headers;
    }

    public function seek(int $offset): void
    {
        $stream = $this->stream('read');

        self::attempt('read', $this->name, static fn(): bool => fseek($stream, $offset) === 0);
    }

    /** The size that a stream wrapper gives for its object, if it knows one. */
    public function statedSize(): ?int
    {
        try {
            return stream_get_meta_data($this->stream('read'))['stream_type'] === 'STDIO'
                ? null
                : $this->status()['size'];
        } catch (RuntimeException) {
            return null;
        }
    }

    /** @return array<array-key, int> */
    public function status(): array
    {
        $stream = $this->stream('read');

        return self::attempt('read', $this->name, static fn(): array|false => fstat($stream));
    }

    public function write(string $bytes): void
    {
        $stream = $this->stream('write');

        self::attempt('write', $this->name, static function () use ($stream, $bytes): bool {
            while ($bytes !== '') {
                $written = fwrite($stream, $bytes);

                if ($written === false || $written === 0 && !self::says($stream, 'blocked', false)) {
                    return false;
                }

                // A stream that does not block is full for now.
                if ($written === 0) {
                    usleep(1000);
                }

                $bytes = substr($bytes, $written);
            }

            return true;
        });
    }

    /**
     * @template T
     * @param Closure(): (T|false) $operation
     * @return T
     */
    private static function attempt(string $verb, string $name, Closure $operation): mixed
    {
        $warnings = [];

        set_error_handler(static function (int $_level, string $warning) use (&$warnings): bool {
            $warnings[] = (string) preg_replace('/^.*(?:: |errno=\d+ )/s', '', $warning);

            return true;
        });

        try {
            $result = $operation();
        } finally {
            restore_error_handler();
        }

        return $result === false
            ? throw RuntimeException::cannot($verb, Address::shown($name), $warnings[0] ?? 'the stream gave no reason')
            : $result;
    }

    /** @return resource the application's default context, but leaving a chunked response as it comes */
    private static function keepingChunks(): mixed
    {
        $default = stream_context_get_default([]);
        $context = stream_context_create(null, stream_context_get_params($default));
        stream_context_set_option($context, 'http', 'auto_decode', false);

        return $context;
    }

    /**
     * Not every kind of stream reports every fact.
     *
     * @param resource $stream
     */
    private static function says(mixed $stream, string $fact, bool $value): bool
    {
        return (stream_get_meta_data($stream)[$fact] ?? null) === $value;
    }

    /** @return resource */
    private function stream(string $verb): mixed
    {
        return is_resource($this->resource)
            ? $this->resource
            : throw RuntimeException::cannot($verb, $this->name, 'it has been closed');
    }
}
