<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Records;

use Generator;

/** @internal Cuts the bytes of a file into records. */
final class Splitter
{
    private const BOM = "\xEF\xBB\xBF";

    /**
     * The records of a document, and of those that follow it.
     *
     * @param Generator<int, string> $chunks
     * @param int $before how many records are left out. The first in the text stands for them, if there are any
     * @param int $end it stops after a record that reaches this offset
     * @return Generator<int, Block>
     */
    public static function document(
        Generator $chunks,
        ReadOptions $options,
        int $before = 0,
        int $end = PHP_INT_MAX,
    ): Generator {
        $cursor = new Cursor('', self::withoutMark($chunks), $options->maxRecordBytes);
        $block = new Block();
        $element = max($before, 1);
        $pointer = $options->pointer ?? new Pointer();

        try {
            for ($more = $cursor->peek() !== ''; $more; $more = in_array($cursor->peek(), ['{', '['], true)) {
                foreach ($pointer->records($cursor) as $line => $text) {
                    if ($element++ > $before && $block->add($text, $element - 1, $line)) {
                        yield $block;
                        $block = new Block();
                    }

                    if ($cursor->offset() >= $end) {
                        yield $block;

                        return;
                    }
                }
            }

            if ($cursor->peek() !== '') {
                throw Fault::unexpected($cursor->peek(), 'the end of the document');
            }

            yield $block;
        } catch (Fault $fault) {
            yield $block;
            yield Block::fatal($fault, $element, $cursor->line());
        }
    }

    /** Whether a text starts as no JSON lines do: with an array of objects, or with an object that is laid out. */
    public static function isDocument(string $start): bool
    {
        return preg_match('/^(?:\xEF\xBB\xBF)?\s*(?:\[\s*[]{]|\{[ \t]*\r?\n\s*")/', $start) === 1;
    }

    /**
     * The records of lines. Lines of only white space are skipped.
     *
     * @param Generator<int, string> $chunks
     * @param int $offset where in the file the chunks start
     * @return Generator<int, Block>
     */
    public static function lines(Generator $chunks, int $offset, ReadOptions $options): Generator
    {
        $line = 1;
        $block = new Block();

        try {
            foreach (self::wholeLines($chunks, $options) as $texts) {
                foreach ($texts as $text) {
                    $length = \strlen($text);
                    // Files that were joined end to end each bring their mark.
                    $text = \str_starts_with($text, self::BOM) ? substr($text, strlen(self::BOM)) : $text;
                    $isFull = match (true) {
                        $length > $options->maxRecordBytes => throw Fault::tooLong($options->maxRecordBytes),
                        \strspn($text, JsonText::SPACE) === \strlen($text) => false,
                        $options->pointer === null => $block->add($text, $offset, $line),
                        default => self::addSubtree($block, $text, $offset, $line, $options),
                    };
                    $offset += $length + 1;
                    $line++;

                    if ($isFull) {
                        yield $block;
                        $block = new Block();
                    }
                }

                // A slow stream's rows should not wait for the block to fill.
                yield $block;
                $block = new Block();
            }
        } catch (Fault $fault) {
            yield $block;
            yield Block::fatal($fault, $offset, $line);
        }
    }

    private static function addSubtree(Block $block, string $text, int $offset, int $line, ReadOptions $options): bool
    {
        $fault = Decoder::check($text, $options->maxDepth);
        $isFull = false;

        try {
            foreach ($fault === null ? $options->pointer?->records(new Cursor($text)) ?? [] : [] as $record) {
                $isFull = $block->add($record, $offset, $line);
            }
        } catch (Fault $missing) {
            $fault = $missing;
        }

        return $fault === null ? $isFull : $block->add($text, $offset, $line, $fault);
    }

    /**
     * @param Generator<int, string> $chunks
     * @return Generator<int, list<string>>
     */
    private static function wholeLines(Generator $chunks, ReadOptions $options): Generator
    {
        $pending = '';

        foreach ($chunks as $chunk) {
            Decoder::assertRoomToGrow(strlen($pending), $options->maxRecordBytes);
            $hasReturn = str_ends_with($pending, "\r") || str_contains($chunk, "\r");
            $pending .= $chunk;
            $breaks = 0;

            // Between two objects CR ends a line, and elsewhere it is white space.
            if ($hasReturn) {
                $pending = preg_replace('/\}[ \t]*+\K\r(?=[ \t\r]*+\{)/', "\n", $pending, count: $breaks) ?? $pending;
            }

            if ($breaks > 0 || str_contains($chunk, "\n")) {
                $texts = explode("\n", $pending);
                $pending = array_pop($texts);

                yield $texts;
            }
        }

        yield [$pending];
    }

    /**
     * Turns a byte order mark into spaces, which keeps every offset.
     *
     * @param Generator<int, string> $chunks
     * @return Generator<int, string>
     */
    public static function withoutMark(Generator $chunks): Generator
    {
        $head = '';

        foreach ($chunks as $chunk) {
            if ($head === null) {
                yield $chunk;
            } elseif (strlen($head .= $chunk) >= strlen(self::BOM)) {
                yield str_starts_with($head, self::BOM) ? substr_replace($head, '   ', 0, strlen(self::BOM)) : $head;
                $head = null;
            }
        }

        yield $head ?? '';
    }
}
