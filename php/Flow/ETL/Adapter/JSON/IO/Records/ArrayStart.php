<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Records;

use Flow\Native\Shape;
use Generator;

/** @internal Where the records of a document start, if they are the elements of one array. */
final readonly class ArrayStart
{
    /**
     * @param int $offset just after the opening bracket
     * @param list<int|string> $way the positions in arrays and the names in objects that lead there
     */
    private function __construct(
        public int $offset,
        private array $way,
    ) {}

    /**
     * Null also for a text with a fault, which whoever reads it meets again.
     *
     * @param Generator<int, string> $chunks
     */
    public static function find(Generator $chunks, ReadOptions $options): ?self
    {
        $cursor = new Cursor('', Splitter::withoutMark($chunks), $options->maxRecordBytes);

        try {
            $way = ($options->pointer ?? new Pointer())->enter($cursor);
        } catch (Fault) {
            return null;
        }

        return $way === null ? null : new self($cursor->offset(), $way);
    }

    /** @return !Shape::JsonArray */
    public function description(): array
    {
        return ['way' => array_map(static fn(int|string $step): ?string => is_int($step) ? null : $step, $this->way)];
    }

    /**
     * Some of the elements. Only a bad record reads on past them, so that it has the fault that it would have in a
     * read of the whole document.
     *
     * @param list<Generator<int, string>> $parts the text from the end of an element, or from the offset, on
     * @param int $before how many elements come before that text
     * @param ?int $length how much of the text they take; null for all
     * @return Generator<int, Block>
     */
    public function resume(array $parts, ReadOptions $options, int $before, ?int $length): Generator
    {
        // The least text that leads the pointer to the same place.
        $start =
            implode('', array_map(static fn(int|string $step): string => is_int($step)
                ? '[' . str_repeat('0,', max($step, 0))
                : '{'
                    . json_encode($step, JSON_THROW_ON_ERROR | JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES)
                    . ':', $this->way)) . ($before === 0 ? '[' : '[{}');
        $chunks = (static function () use ($start, $parts): Generator {
            yield $start;

            foreach ($parts as $part) {
                yield from $part;
            }
        })();

        return Splitter::document(
            $chunks,
            $options,
            $before,
            $length === null ? PHP_INT_MAX : strlen($start) + $length,
        );
    }
}
