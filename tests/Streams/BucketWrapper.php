<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

/** An object store in memory: no directories, no seeking, no appending, and an upload only on a flush. */
final class BucketWrapper
{
    public static array $objects = [];
    public static bool $refusesUploads = false;
    public static int $breaksAfter = PHP_INT_MAX;

    public $context;

    private string $bytes = '';
    private int $position = 0;
    private string $url = '';

    public function __call(string $operation, array $arguments): mixed
    {
        return match ($operation) {
            'stream_open' => $this->open($arguments[0], $arguments[1]),
            'stream_read' => $this->read($arguments[0]),
            'stream_eof' => $this->position >= strlen($this->bytes),
            'stream_write' => $this->write($arguments[0]),
            'url_stat' => array_key_exists($arguments[0], self::$objects) ? ['mode' => 0o100_644] : false,
            default => false,
        };
    }

    public function stream_flush(): bool
    {
        if (!self::$refusesUploads) {
            self::$objects[$this->url] = $this->bytes;
        }

        return !self::$refusesUploads;
    }

    private function open(string $url, string $mode): bool
    {
        $this->url = $url;
        $this->bytes = $mode[0] === 'r' ? self::$objects[$url] ?? '' : '';

        return $mode[0] === 'w' || $mode[0] === 'r' && array_key_exists($url, self::$objects);
    }

    private function read(int $length): string|false
    {
        $part = substr($this->bytes, $this->position, $length);
        $this->position += strlen($part);

        return $this->position > self::$breaksAfter ? false : $part;
    }

    private function write(string $bytes): int
    {
        $this->bytes .= $bytes;

        return strlen($bytes);
    }
}
