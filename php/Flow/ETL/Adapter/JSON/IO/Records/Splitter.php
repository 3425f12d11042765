<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Records;

use Flow\ETL\Adapter\JSON\IO\Extractor\ReadOptions;
use Generator;

/** @internal Cuts the bytes of a file into records. */
final class Splitter
{
    private const BOM = "\xEF\xBB\xBF";

    /**
     * The records of one document.
     *
     * @param Generator<int, string> $chunks
     * @return Generator<int, Block>
     */
    public static function document(Generator $chunks, ReadOptions $options): Generator
    {
        $cursor = new Cursor('', self::withoutMark($chunks), $options->maxRecordBytes);
        $block = new Block();
        $element = 1;

        try {
            foreach ($cursor->peek() === ''
                ? []
                : ($options->pointer ?? new Pointer())->records($cursor) as $line => $text) {
                if ($block->add($text, $element++, $line)) {
                    yield $block;
                    $block = new Block();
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

    /**
     * The records of lines that end with LF. Lines of only white space are skipped.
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
            foreach (self::wholeLines($offset === 0 ? self::withoutMark($chunks) : $chunks, $options) as $texts) {
                foreach ($texts as $text) {
                    $length = \strlen($text);
                    $isFull = match (true) {
                        $length > $options->maxRecordBytes => throw Fault::tooLong($options->maxRecordBytes),
                        \strspn($text, Cursor::SPACE) === $length => false,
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
            $pending .= $chunk;

            if (str_contains($chunk, "\n")) {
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
    private static function withoutMark(Generator $chunks): Generator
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
