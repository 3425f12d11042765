<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Closure;
use Flow\ETL\Adapter\JSON\IO\Records\Block;
use Flow\ETL\Adapter\JSON\IO\Records\Cursor;
use Flow\ETL\Adapter\JSON\IO\Records\Decoder;
use Flow\ETL\Adapter\JSON\IO\Records\Fault;
use Flow\ETL\Adapter\JSON\IO\Records\ReadOptions;
use Flow\ETL\Adapter\JSON\IO\Records\RepeatedName;
use Flow\ETL\Adapter\JSON\IO\Values\DecodedReader;
use Flow\ETL\Adapter\JSON\IO\Values\Numbers;
use Flow\ETL\Adapter\JSON\IO\Values\TextReader;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\IO\Format\DecodedBlock;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\BatchSize;
use Flow\ETL\Values\Schema;
use Flow\Types\Exception\CastingException;
use Flow\Types\Types;
use Generator;

/** @internal Turns the records of one file into typed rows. */
final readonly class BodyReader
{
    /** A value's place in an array, in the column and in the copy that cutting or joining batches makes. */
    private const VALUE_BYTES = 32;

    private DecodedReader $decoded;

    /**
     * @param Schema $checked the columns whose values must fit their types
     * @param ?array<array-key, mixed> $knownKeys the only keys that a record may have; null under a declared schema
     * @param array<array-key, mixed> $typed the columns that the user has given a type without one
     */
    public function __construct(
        private string $path,
        private ReadOptions $options,
        private Schema $checked,
        private ?array $knownKeys,
        private BatchSize $batchSize,
        private array $typed,
    ) {
        $this->decoded = new DecodedReader();
    }

    /**
     * Good rows and corrupted records, in file order. Throws where the records that follow cannot be told apart.
     *
     * @param iterable<Block> $blocks
     * @param Closure(): int $linesBefore the lines above the first block, counted only when needed
     * @param Schema $wanted some of the checked columns
     * @return Generator<int, Rows|CorruptedRecordException>
     */
    public function read(iterable $blocks, Closure $linesBefore, Schema $wanted, Backend $backend): Generator
    {
        $seen = 0;
        $batchRows = $this->batchSize->rowsOf($wanted);

        foreach ($blocks as $block) {
            $seen += count($block->texts);
            $held = max(count($block->texts), $backend->isNative() ? 0 : min($seen, $batchRows));

            try {
                $fits = $block->texts === [] || Headroom::allows($held * $this->checked->count() * self::VALUE_BYTES);
                $columns = $fits ? $this->convert($block) : throw Fault::tooSparse();
            } catch (Fault $fault) {
                throw $block->corrupted($this->path, 0, $fault, $linesBefore());
            }

            if ($wanted->has(Hidden::LINE)) {
                $above = $linesBefore();
                $columns[Hidden::OFFSET] = $block->offsets;
                $columns[Hidden::LINE] = array_map(static fn(int $line): int => $above + $line, $block->lines);
            }

            $rows = new DecodedBlock($columns, $wanted, $backend);
            ksort($block->faults);

            foreach ($block->faults as $row => $fault) {
                yield from $rows->before($row, skipped: 1);

                $corrupted = $block->corrupted($this->path, $row, $fault, $linesBefore());
                yield $block->isFatal ? throw $corrupted : $corrupted;
            }

            yield from $rows->before(count($block->texts));
        }
    }

    /** @return array<array-key, array<int, mixed>> physicals by column name; faults are added to the block */
    private function convert(Block $block): array
    {
        [$records, $undecoded] = $this->decode($block);
        $doubtful = null;
        $columns = [];
        $members = [];

        foreach ($this->checked->all() as $column) {
            $name = $column->name();
            $isDeclared = $this->knownKeys === null || isset($this->typed[$name]);
            $exact = new TextReader($isDeclared);
            $type = $column->isNullable() ? Types::optional($column->type()) : $column->type();
            [$physicals, $left] = $this->decoded->column($type, DecodedReader::member($records, $name));

            if (str_contains($type->toString(), 'float')) {
                $doubtful ??= (array) preg_grep(Numbers::DOUBTFUL, $block->texts);
                $left += $doubtful;
            }

            foreach (array_keys(array_diff_key($left + $undecoded, $block->faults)) as $row) {
                $members[$row] ??= $this->members($block, $row);
                $text = $members[$row][$name] ?? null;

                try {
                    $physicals[$row] = $exact->physical($type, $text);
                } catch (RepeatedName $repeat) {
                    $block->faults[$row] ??= Fault::repeated($column, $repeat->name);
                } catch (CastingException) {
                    $block->faults[$row] ??=
                        $text === null || $text === 'null'
                            ? Fault::missing($column)
                            : Fault::misfit($column, $text, $isDeclared);
                }
            }

            $columns[$name] = $physicals;
        }

        return $columns;
    }

    /** @return array{list<array<array-key, mixed>>, array<int, mixed>} the records, and the rows to read from their text */
    private function decode(Block $block): array
    {
        $undecoded = [];
        $records = [];

        foreach ($block->texts as $row => $text) {
            $record = $block->faults[$row] ?? Decoder::object($text, $this->options->maxDepth);

            if ($record instanceof Fault) {
                $block->faults[$row] = $record;
                $record = [];
            } elseif ($record === null) {
                $undecoded[$row] = true;
                $record = Cursor::members($text);
            }

            $unseen = $this->knownKeys === null ? null : \array_key_first(\array_diff_key($record, $this->knownKeys));

            if ($unseen !== null) {
                $block->faults[$row] = Fault::unseenKey((string) $unseen, Cursor::members($text)[$unseen]);
            }

            $records[] = $record;
        }

        $sound = array_diff_key($block->texts, $block->faults);

        return [$records, $undecoded + RepeatedName::suspects($sound, array_diff_key($records, $block->faults))];
    }

    /** @return array<array-key, string> the texts of a record's members; a repeated column is added to the faults */
    private function members(Block $block, int $row): array
    {
        return Cursor::members($block->texts[$row], function (string $name) use ($block, $row): void {
            $column = $this->checked->findDefinition($name);

            if ($column !== null) {
                $block->faults[$row] ??= Fault::repeated($column, $name);
            }
        });
    }
}
