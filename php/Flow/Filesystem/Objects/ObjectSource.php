<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

use Flow\Filesystem\Path;
use Flow\Filesystem\Stream\Source;

/**
 * One version of an object, in pieces. While they are read in order, ever more are fetched ahead.
 *
 * @internal
 */
final class ObjectSource extends Source
{
    private int $ahead = 0;

    /** @var array<int, Request> by the number of the piece */
    private array $coming = [];

    private int $number = -1;
    private string $piece = '';

    public function __construct(
        Path $path,
        private readonly string $key,
        private readonly StoredObject $object,
        private readonly Downloads $downloads,
    ) {
        parent::__construct($path);
    }

    public function close(): void
    {
        parent::close();
        [$this->coming, $this->piece] = [[], ''];
    }

    public function size(): int
    {
        return $this->object->size;
    }

    protected function range(int $length, int $offset): string
    {
        for ($bytes = ''; strlen($bytes) < $length && $offset < $this->object->size; $offset += strlen($part)) {
            $this->moveTo(intdiv($offset, Downloads::PIECE_BYTES));
            $part = substr($this->piece, $offset % Downloads::PIECE_BYTES, $length - strlen($bytes));
            $bytes .= $part;
        }

        return $bytes;
    }

    private function moveTo(int $number): void
    {
        if ($number === $this->number) {
            return;
        }

        $isNext = $number > 0 && $number === ($this->number + 1);
        $this->ahead = $isNext
            ? min((2 * $this->ahead) + 2, intdiv($this->downloads->bytes, Downloads::PIECE_BYTES))
            : 0;
        [$started, $this->coming] = [$this->coming, []];

        foreach (range($number, min(
            $number + $this->ahead,
            intdiv($this->object->size - 1, Downloads::PIECE_BYTES),
        )) as $next) {
            $this->coming[$next] = $started[$next] ?? $this->downloads->piece($this->key, $this->object, $next);
        }

        $request = $this->coming[$number];
        unset($this->coming[$number], $started);
        $this->piece = $request->bytes();
        $this->number = $number;
    }
}
