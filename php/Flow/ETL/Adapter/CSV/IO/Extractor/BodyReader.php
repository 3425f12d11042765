<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Closure;
use Flow\ETL\Adapter\CSV\IO\Cells\TextColumn;
use Flow\ETL\Adapter\CSV\IO\Cells\UntypedColumns;
use Flow\ETL\Adapter\CSV\IO\Records\BadRecord;
use Flow\ETL\Adapter\CSV\IO\Records\Block;
use Flow\ETL\Adapter\CSV\IO\Records\BlockReader;
use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Records\RecordParser;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Hidden;
use Flow\ETL\IO\Format\DecodedBlock;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/** @internal Turns the records of one file into typed rows. */
final readonly class BodyReader
{
    /** @var array<int, TextColumn> by position in the header, ascending */
    private array $converters;

    /**
     * @param Schema $checked the columns whose cells must fit their types
     * @param null|UntypedColumns $untyped null if the types are declared
     * @param array<array-key, Spelling> $spellings by column
     */
    public function __construct(
        private CSVFile $file,
        private ReadOptions $options,
        Schema $checked,
        ?UntypedColumns $untyped,
        array $spellings,
    ) {
        $positions = array_flip($file->header);
        $converters = [];

        foreach ($checked->all() as $definition) {
            $position = $positions[$definition->name()] ?? null;

            if ($position !== null) {
                $converters[$position] = new TextColumn(
                    $definition,
                    $untyped?->isDeclared($definition->name()) ?? true,
                    $options,
                    $spellings[$definition->name()] ?? null,
                    $untyped,
                );
            }
        }

        ksort($converters);
        $this->converters = $converters;
    }

    /**
     * Good rows and corrupted records, in file order. Throws where the records that follow cannot be told apart.
     *
     * @param Schema $wanted some of the checked columns
     * @return Generator<int, Rows|CorruptedRecordException>
     */
    public function read(int $start, int $end, Schema $wanted, Backend $backend): Generator
    {
        foreach ($this->blocks()->read($start, $end, releases: true) as $block) {
            yield from $this->items($block, $this->file->input->lineAt(...), $wanted, $backend);
        }
    }

    /**
     * The same for records from here and there.
     *
     * @param array<int, string> $texts by their offsets, ascending
     * @param array<int, int> $lines by the same
     * @return Generator<int, Rows|CorruptedRecordException, mixed, list<int>> and then where the well-formed ones start
     */
    public function readRecords(array $texts, array $lines, Schema $wanted, Backend $backend): Generator
    {
        $block = $this->blocks()->of($texts);

        yield from $this->items($block, static fn(int $offset): int => $lines[$offset], $wanted, $backend);

        return $block->offsets();
    }

    private function blocks(): BlockReader
    {
        return new BlockReader($this->file, array_keys($this->converters), $this->options);
    }

    /**
     * @param Closure(int): int $lineAt
     * @return Generator<int, Rows|CorruptedRecordException>
     */
    private function items(Block $block, Closure $lineAt, Schema $wanted, Backend $backend): Generator
    {
        [$values, $misfits] = $this->convert($block);

        if ($wanted->has(Hidden::LINE)) {
            [$offsets, $lines] = [$block->offsets(), $block->lines($lineAt)];
            $lineAt = static fn(int $offset): int => $lines[$offset];
            $values += [Hidden::OFFSET => $offsets, Hidden::LINE => array_map($lineAt, $offsets)];
        }

        $rows = new DecodedBlock($values, $wanted, $backend);

        foreach (self::badRecords($block, $misfits) as [$bad, $skipped]) {
            yield from $rows->before($bad->row, $skipped);

            $corrupted = $this->corrupted($bad, $lineAt($bad->offset));
            yield $bad->isFatal ? throw $corrupted : $corrupted;
        }

        yield from $rows->before(count($block->texts));
    }

    /** @return array{array<array-key, list<mixed>>, array<int, Fault>} values by name, and each misfit row's first fault */
    private function convert(Block $block): array
    {
        $values = [];
        $faults = [];

        foreach ($this->converters as $position => $converter) {
            $absent = array_keys(array_filter($block->shortRows, static fn(int $found): bool => $found <= $position));
            [$values[$converter->definition->name()], $misfits] = $converter->read(
                $block->columns[$position],
                $absent,
                $block->emptyTexts[$position] ?? [],
            );
            $faults += $misfits;
        }

        return [$values, $faults];
    }

    /**
     * @param array<int, Fault> $misfits
     * @return array<int, array{BadRecord, int}> in file order, each with how many rows of the block it takes up
     */
    private static function badRecords(Block $block, array $misfits): array
    {
        $records = [];

        foreach ($block->badRecords as $bad) {
            $records[$bad->offset] = [$bad, 0];
        }

        foreach ($misfits === [] ? [] : array_intersect_key($block->offsets(), $misfits) as $row => $offset) {
            $records[$offset] = [new BadRecord($row, $offset, $block->texts[$row], $misfits[$row]), 1];
        }

        ksort($records);

        return $records;
    }

    private function corrupted(BadRecord $bad, int $line): CorruptedRecordException
    {
        return new CorruptedRecordException(
            $this->file->path,
            $bad->offset,
            $line,
            $bad->fault->reason,
            rtrim($bad->text, "\r\n"),
            (new RecordParser($this->file->dialect, $this->options->maxColumns))->parse(
                $bad->text,
                0,
                final: true,
            )?->cells,
            $bad->fault->waysOut,
        );
    }
}
