<?php

declare(strict_types=1);

namespace Flow\Filesystem;

use Flow\Filesystem\Exception\InvalidArgumentException;

/** An absolute local path, or the URL of a PHP stream wrapper. It may hold globs and placeholders. */
final class Path
{
    private function __construct(
        private readonly string $protocol,
        private readonly string $path,
    ) {}

    /** A relative path is resolved now, so a later chdir() does not move it. */
    public static function from(string|self $path): self
    {
        if ($path instanceof self) {
            return $path;
        }

        if ($path === '' || str_contains($path, "\0")) {
            throw InvalidArgumentException::notAPath($path);
        }

        $url = [];

        if (preg_match('~^([a-z][a-z0-9+.-]+)://(.*)$~isD', $path, $url) === 1) {
            if (strtolower($url[1]) !== 'file') {
                return new self($url[1], $path);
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

        return new self('file', '/' . implode('/', $segments));
    }

    public function basename(): string
    {
        return basename($this->path);
    }

    public function extension(): string|false
    {
        $extension = pathinfo($this->path, PATHINFO_EXTENSION);

        return $extension === '' ? false : $extension;
    }

    /** The base name without its extension. */
    public function filename(): string
    {
        return pathinfo($this->path, PATHINFO_FILENAME);
    }

    public function isLocal(): bool
    {
        return $this->protocol === 'file';
    }

    /** The form that PHP's file functions take. */
    public function path(): string
    {
        return $this->path;
    }

    public function protocol(): string
    {
        return $this->protocol;
    }

    public function uri(): string
    {
        return $this->isLocal() ? "file://{$this->path}" : $this->path;
    }
}
