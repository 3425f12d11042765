<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Text\IO;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\IO\Format\NativeSource;
use Flow\ETL\IO\Format\TextFileExtractor;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;
use Flow\Types\Type\Native\StringType;
use Generator;

/** Reads a row from each line, without the white space at its end. LF, CRLF and CR each end a line. */
final class TextExtractor extends TextFileExtractor implements NativeSource
{
    private const CHUNK_BYTES = 64 << 10;

    private const LONGEST_LINE = 64 << 20;

    public function nativeFile(SourceFile $file, Schema $body): NativeFile
    {
        return NativeFile::text($file->path, $this->input($file), $this->rangeOf($file));
    }

    /** @return array{text: !Shape::TextExtractor} */
    public function nativeOptions(Schema $body, Schema $output, Criteria $criteria): array
    {
        return ['text' => ['fields' => NativeType::fields($output)]];
    }

    public function nativeRefusal(Schema $body): ?string
    {
        return null;
    }

    public function readRange(SourceFile $file, ?array $range, Schema $wanted, Backend $backend): Generator
    {
        [$offset, $end] = $range ?? $this->rangeOf($file);
        [$input, $pending, $isAfterReturn] = [$this->input($file), '', false];
        $wanted = $this->placed($wanted);
        // Where the lines start that have not become rows yet, and the number of the first.
        [$starts, $line] = $this->hasPlaces() ? [[$offset], $input->lineAt($offset)] : [[], 0];

        foreach (self::chunks($input, $offset, $end, self::CHUNK_BYTES, releases: false) as $chunk) {
            $offset += strlen($chunk);
            $text = $isAfterReturn && $chunk[0] === "\n" ? substr($chunk, 1) : $chunk;
            $starts = $starts === [] ? [] : self::starts($starts, $text, $offset - strlen($text), $text !== $chunk);
            $isAfterReturn = $chunk[-1] === "\r";
            $lines = explode("\n", str_replace(["\r\n", "\r"], "\n", $text));
            $pending .= $lines[0];

            if (count($lines) > 1) {
                $lines[0] = $pending;
                $pending = array_pop($lines);

                yield self::rowsOf($lines, array_slice($starts, 0, -1), $line, $wanted, $backend);

                [$starts, $line] = [array_slice($starts, -1), $line + count($lines)];
            } elseif (strlen($pending) > self::LONGEST_LINE || !Headroom::allows(3 * strlen($pending))) {
                throw self::fault(
                    $file,
                    $offset - strlen($pending),
                    $input->lineAt($offset - strlen($pending)),
                    "the line is longer than 64 MiB, or than PHP's memory_limit has room for",
                    'Check that the file is text in lines, or raise memory_limit.',
                );
            }

            $input->release($offset - strlen($pending));
        }

        if ($pending !== '') {
            yield self::rowsOf([$pending], $starts, $line, $wanted, $backend);
        }
    }

    protected function inferBody(iterable $files): Schema
    {
        return new Schema(new Definition('text', new StringType()));
    }

    protected function plainExtensions(): array
    {
        return ['txt', 'text', 'log'];
    }

    private static function fault(
        SourceFile $file,
        int $offset,
        int $line,
        string $reason,
        string $wayOut,
    ): CorruptedRecordException {
        return new CorruptedRecordException($file->path, $offset, $line, $reason, '', null, $wayOut);
    }

    /**
     * @param non-empty-list<int> $open where the unfinished line starts
     * @param bool $isAfterBreak whether the text follows the second half of that line's CRLF
     * @return list<int> that, and where the lines start that follow a break in the text
     */
    private static function starts(array $open, string $text, int $offset, bool $isAfterBreak): array
    {
        $starts = [$isAfterBreak ? $offset : $open[0]];

        for ($at = strcspn($text, "\r\n"); $at < strlen($text); $at += strcspn($text, "\r\n", $at)) {
            $at += substr($text, $at, 2) === "\r\n" ? 2 : 1;
            $starts[] = $offset + $at;
        }

        return $starts;
    }

    /**
     * @param list<string> $lines
     * @param list<int> $starts
     */
    private static function rowsOf(array $lines, array $starts, int $first, Schema $wanted, Backend $backend): Rows
    {
        $columns = array_map(
            static fn(Definition $column): Column => $backend->column($column->type(), match ($column->name()) {
                Hidden::OFFSET => $starts,
                Hidden::LINE => range($first, $first + count($lines) - 1),
                default => array_map(rtrim(...), $lines),
            }),
            $wanted->all(),
        );

        return Rows::of($wanted, $columns, count($lines));
    }

    /** @return array{int, int} where a file's lines are. Throws if they cannot be read into the schema */
    private function rangeOf(SourceFile $file): array
    {
        $columns = $this->bodySchema()->all();

        if (count($columns) > 1 || $columns !== [] && ColumnKind::of($columns[0]->type()) !== ColumnKind::String) {
            throw new InvalidArgumentException(
                "Cannot read \"{$this->uri()}\": a line is one string. Declare one string column, and cast or split it after the read.",
            );
        }

        $input = $this->input($file);
        $start = $input->read(4, 0);

        if (preg_match('/^[^\0]?\0[^\0]\0/', $start) === 1) {
            throw self::fault(
                $file,
                0,
                1,
                'every other byte is zero, so the file is binary or in another encoding',
                "Name the encoding, as in withEncoding('UTF-16LE').",
            );
        }

        return [str_starts_with($start, "\xEF\xBB\xBF") ? 3 : 0, $input->size()];
    }
}
