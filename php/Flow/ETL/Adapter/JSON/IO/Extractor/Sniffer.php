<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Flow\ETL\Adapter\JSON\IO\Records\Block;
use Flow\ETL\Adapter\JSON\IO\Records\Cursor;
use Flow\ETL\Adapter\JSON\IO\Records\Decoder;
use Flow\ETL\Adapter\JSON\IO\Records\Fault;
use Flow\ETL\Adapter\JSON\IO\Records\ReadOptions;
use Flow\ETL\Adapter\JSON\IO\Values\Numbers;
use Flow\ETL\Adapter\JSON\IO\Values\Shape;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\IO\Inference\SampleBudget;
use Flow\ETL\IO\Inference\SchemaInference;

/** @internal Spends one sampling budget on a source's first files, and tells what they hold. */
final class Sniffer
{
    public readonly SampleBudget $budget;

    /** @var array<array-key, Shape> by column */
    private array $shapes = [];

    private ?CorruptedRecordException $firstFault = null;

    /** @param bool $readsDigits whether to look at the text of every number, which is much slower */
    public function __construct(
        private readonly SchemaInference $inference,
        private readonly ReadOptions $options,
        private readonly bool $readsDigits = false,
    ) {
        $this->budget = new SampleBudget($inference);
    }

    /** @param iterable<Block> $blocks */
    public function add(string $path, iterable $blocks): void
    {
        // Without a budget for each file, the columns of later ones would never be seen.
        [$rows, $bytes] = $this->inference->unionByName ? [$this->budget->rows, $this->budget->bytes] : [0, 0];
        $before = $this->budget->rows;

        foreach ($blocks as $block) {
            $this->sample($path, $block, $rows, $bytes);

            if (!$this->budget->hasRoom($rows, $bytes)) {
                break;
            }
        }

        $this->budget->filesWithRows += $this->budget->rows > $before ? 1 : 0;
    }

    /** Whether the same records must be sniffed again, with their digits. */
    public function needsDigits(): bool
    {
        return (
            !$this->readsDigits
            && !$this->inference->allStrings
            && array_filter($this->shapes, static fn(Shape $shape): bool => $shape->needsDigits()) !== []
        );
    }

    /** @return array<array-key, Shape> by column; none when all files were empty. Throws when they had only bad records */
    public function shapes(): array
    {
        return $this->budget->rows === 0 && $this->firstFault !== null ? throw $this->firstFault : $this->shapes;
    }

    private function sample(string $path, Block $block, int $rowsBefore, int $bytesBefore): void
    {
        $doubtful = (array) preg_grep(Numbers::DOUBTFUL, $block->texts);

        // Records whose nested keys never repeat make the shapes grow with every block.
        if ($this->shapes !== [] && $block->texts !== [] && !Headroom::allows(64 * Block::BYTES)) {
            throw $block->corrupted($path, 0, Fault::outOfMemory());
        }

        foreach ($block->texts as $row => $text) {
            if (!$this->budget->hasRoom($rowsBefore, $bytesBefore)) {
                return;
            }

            $record = $block->faults[$row] ?? Decoder::object($text, $this->options->maxDepth);

            if ($record instanceof Fault) {
                $this->firstFault ??= $block->corrupted($path, $row, $record);

                continue;
            }

            $isText = $this->readsDigits || $record === null || isset($doubtful[$row]);

            /** @var mixed $value */
            foreach ($isText ? Cursor::members($text) : $record ?? [] as $name => $value) {
                $this->shapes[$name] ??= \count($this->shapes) < $this->options->maxColumns
                    ? new Shape()
                    : throw $block->corrupted($path, $row, Fault::tooWide($this->options->maxColumns));
                $isText ? $this->shapes[$name]->addText((string) $value) : $this->shapes[$name]->add($value);
            }

            $this->budget->rows++;
            $this->budget->bytes += \strlen($text) + 1;
        }
    }
}
