<?php

declare(strict_types=1);

namespace Flow\Filesystem;

use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Path\Glob;
use Flow\Filesystem\Path\Options;
use Flow\Filesystem\Path\Wildcards;

/** An absolute local path, or a URL. It may hold globs and placeholders. */
final class Path
{
    /** @param array<string, mixed> $options */
    private function __construct(
        private readonly string $protocol,
        private readonly string $path,
        private readonly array $options,
    ) {}

    /**
     * A relative path is resolved now, so a later chdir() does not move it.
     *
     * @param array<string, mixed>|Options $options for the filesystem
     */
    public static function from(string|self $path, array|Options $options = []): self
    {
        $options = is_array($options) ? $options : $options->toArray();

        if ($path instanceof self) {
            return $options === [] ? $path : new self($path->protocol, $path->path, $options);
        }

        if ($path === '' || str_contains($path, "\0")) {
            throw InvalidArgumentException::notAPath($path);
        }

        $url = [];

        if (preg_match('~^([a-z][a-z0-9+.-]+)://(.*)$~isD', $path, $url) === 1) {
            if (strtolower($url[1]) !== 'file') {
                return new self($url[1], $path, $options);
            }

            $path = $url[2];
        }

        $absolute = str_starts_with($path, '/') ? $path : (string) getcwd() . '/' . $path;
        $segments = [];

        foreach (explode('/', $absolute) as $segment) {
            // After a symbolic link, ".." is not the segment before it, so only the system can resolve it.
            if (
                $segment === '..'
                && $segments !== []
                && end($segments) !== '..'
                && !is_link('/' . implode('/', $segments))
            ) {
                array_pop($segments);
            } elseif ($segment !== '' && $segment !== '.') {
                $segments[] = $segment;
            }
        }

        return new self('file', '/' . implode('/', $segments), $options);
    }

    /**
     * As from(), and a leading `~` is the home directory.
     *
     * @param array<string, mixed>|Options $options
     */
    public static function realpath(string $path, array|Options $options = []): self
    {
        $home = str_starts_with("{$path}/", '~/') ? getenv('HOME') : false;

        return self::from($home === false ? $path : $home . substr($path, 1), $options);
    }

    /** Puts their directories before the file's name. */
    public function addPartitions(Partition ...$partitions): self
    {
        $names = array_map(static fn(Partition $partition): string => $partition->segment(), $partitions);

        return $this->renamed(implode('/', [...$names, $this->basename()]));
    }

    public function basename(): string
    {
        return basename($this->path());
    }

    public function extension(): string|false
    {
        $extension = pathinfo($this->path(), PATHINFO_EXTENSION);

        return $extension === '' ? false : $extension;
    }

    /** The base name without its extension. */
    public function filename(): string
    {
        return pathinfo($this->path(), PATHINFO_FILENAME);
    }

    public function isEqual(self $path): bool
    {
        return $path->protocol === $this->protocol && $path->path() === $this->path();
    }

    public function isLocal(): bool
    {
        return $this->protocol === 'file';
    }

    public function isPattern(): bool
    {
        return preg_match(Wildcards::ANY, $this->path()) === 1;
    }

    /** @internal The form that stores and PHP's file functions take: a local path, or else the URL. */
    public function location(): string
    {
        return $this->path;
    }

    /** Whether this pattern, or plain path, stands for the other. */
    public function matches(self $path): bool
    {
        return $path->protocol === $this->protocol && Glob::matches($this->path(), $path->path());
    }

    public function options(): Options
    {
        return new Options($this->options);
    }

    public function parentDirectory(): self
    {
        return $this->at(dirname($this->path()));
    }

    public function partitions(): Partitions
    {
        return Partitions::in($this->path());
    }

    /** Without the protocol, and starting with a slash. */
    public function path(): string
    {
        return $this->isLocal() ? $this->path : '/' . ltrim(substr($this->path, strlen($this->protocol) + 3), '/');
    }

    public function protocol(): string
    {
        return $this->protocol;
    }

    /** Adds random digits before the extension. */
    public function randomize(): self
    {
        return $this->renamed(rtrim(
            "{$this->filename()}_" . bin2hex(random_bytes(8)) . '.' . (string) $this->extension(),
            '.',
        ));
    }

    public function setExtension(string $extension): self
    {
        return $this->renamed("{$this->filename()}.{$extension}");
    }

    /** The directories before the first wildcard. */
    public function staticPart(): self
    {
        return $this->at(Glob::root($this->path()));
    }

    /** A path below this one. */
    public function suffix(string $string): self
    {
        return $this->at(rtrim($this->path(), '/') . '/' . ltrim($string, '/'));
    }

    public function uri(): string
    {
        return $this->isLocal() ? "file://{$this->path}" : $this->path;
    }

    /**
     * Another path with this protocol and these options.
     *
     * @internal
     *
     * @param string $path as path() gives it
     */
    public function at(string $path): self
    {
        $start = str_starts_with($this->uri(), "{$this->protocol}:///") ? ':///' : '://';

        return self::from($this->protocol . $start . ltrim($path, '/'), $this->options);
    }

    private function renamed(string $name): self
    {
        return $this->parentDirectory()->suffix($name);
    }
}
