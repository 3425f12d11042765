<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

/** An object store's client that knows an object's size, and takes a dropped connection for its end. */
final class SizedWrapper
{
    /** @var array<string, list<string>> by URL, what each opening gives; the last is given again */
    public static array $objects = [];

    public static int $lostBytes = 0;

    public $context;

    private string $bytes = '';
    private int $size = 0;

    public function __call(string $operation, array $arguments): mixed
    {
        return match ($operation) {
            'stream_open' => $this->open($arguments[0]),
            'stream_read' => $this->read($arguments[0]),
            'stream_eof' => $this->bytes === '',
            'stream_stat' => ['size' => $this->size],
            'url_stat' => isset(self::$objects[$arguments[0]]) ? ['mode' => 0o100_644] : false,
            default => false,
        };
    }

    private function open(string $url): bool
    {
        $object = count(self::$objects[$url]) > 1 ? array_shift(self::$objects[$url]) : self::$objects[$url][0];
        $this->size = strlen($object);
        $this->bytes = substr($object, 0, $this->size - self::$lostBytes);

        return true;
    }

    private function read(int $length): string
    {
        [$part, $this->bytes] = [substr($this->bytes, 0, $length), substr($this->bytes, $length)];

        return $part;
    }
}
