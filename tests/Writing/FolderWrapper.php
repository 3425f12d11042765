<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

/** A stream wrapper that maps `folder://` onto a local directory, and offers no locks, links or syncs. */
final class FolderWrapper
{
    public static string $root = '';

    public $context;

    private $handle;

    /** PHP asks for its operations by name, and each has a plain function to stand for it. */
    public function __call(string $operation, array $arguments): mixed
    {
        $path = self::local((string) ($arguments[0] ?? ''));
        clearstatcache();

        return match ($operation) {
            'dir_opendir' => is_dir($path) && $this->keep(opendir($path)),
            'dir_readdir' => readdir($this->handle),
            'mkdir' => mkdir($path),
            'rename' => rename($path, self::local($arguments[1])),
            'rmdir' => rmdir($path),
            'stream_eof' => feof($this->handle),
            'stream_open' => $this->keep(fopen($path, $arguments[1])),
            'stream_read' => fread($this->handle, $arguments[0]),
            'stream_seek' => fseek($this->handle, ...$arguments) === 0,
            'stream_stat' => fstat($this->handle),
            'stream_tell' => ftell($this->handle),
            'stream_write' => fwrite($this->handle, $arguments[0]),
            'unlink' => unlink($path),
            'url_stat' => file_exists($path) ? stat($path) : false,
            default => false,
        };
    }

    private static function local(string $url): string
    {
        return self::$root . '/' . substr($url, strlen('folder://'));
    }

    private function keep(mixed $handle): bool
    {
        $this->handle = $handle;

        return $handle !== false;
    }
}
