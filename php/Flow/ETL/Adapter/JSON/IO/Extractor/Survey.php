<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Flow\ETL\Adapter\JSON\IO\Records\Block;
use Flow\ETL\Adapter\JSON\IO\Records\Decoder;
use Flow\ETL\Adapter\JSON\IO\Records\Fault;
use Flow\ETL\Adapter\JSON\IO\Records\JsonText;
use Flow\ETL\Adapter\JSON\IO\Values\Numbers;
use Flow\ETL\Adapter\JSON\IO\Values\Shape;
use Flow\ETL\Adapter\JSON\IO\Values\Typing;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/** @internal Spends one sampling budget on a source's first files, and tells what they hold. */
final class Survey
{
    /** @var array<array-key, Shape> by column */
    private array $shapes = [];

    private int $filesWithRows = 0;
    private int $rows = 0;
    private int $bytes = 0;
    private ?CorruptedRecordException $firstFault = null;

    /** @param bool $readsDigits whether to look at the text of every number, which is much slower */
    public function __construct(
        private readonly SchemaInference $inference,
        private readonly ReadOptions $options,
        private readonly bool $readsDigits = false,
    ) {}

    /** @param iterable<Block> $blocks */
    public function add(string $path, iterable $blocks): void
    {
        // Without a budget for each file, the columns of later ones would never be seen.
        [$rows, $bytes] = $this->inference->unionByName ? [$this->rows, $this->bytes] : [0, 0];
        $before = $this->rows;

        foreach ($blocks as $block) {
            $this->sample($path, $block, $rows, $bytes);

            if (!$this->hasBudget($rows, $bytes)) {
                break;
            }
        }

        $this->filesWithRows += $this->rows > $before ? 1 : 0;
    }

    /** Whether the same records must be surveyed again, with their digits. */
    public function needsDigits(): bool
    {
        return (
            !$this->readsDigits
            && !$this->inference->allStrings
            && array_filter($this->shapes, static fn(Shape $shape): bool => $shape->needsDigits()) !== []
        );
    }

    public function wantsMore(): bool
    {
        return (
            $this->filesWithRows < $this->inference->filesToSniff
            && ($this->inference->unionByName || $this->hasBudget(0, 0))
        );
    }

    /** Without columns when all files were empty. Throws when they had only bad records. */
    public function schema(Typing $typing): Schema
    {
        if ($this->rows === 0 && $this->firstFault !== null) {
            throw $this->firstFault;
        }

        $definitions = [];

        foreach ($this->shapes as $name => $shape) {
            $definitions[] = new Definition((string) $name, $typing->of($shape), true);
        }

        return new Schema(...$definitions);
    }

    /** The rows of the whole source, given how many bytes it has. */
    public function rows(?int $bytes): Cardinality
    {
        return $bytes === null || $this->bytes === 0
            ? Cardinality::unknown()
            : Cardinality::approximately((int) round(($this->rows / $this->bytes) * $bytes));
    }

    private function hasBudget(int $rowsBefore, int $bytesBefore): bool
    {
        return (
            ($this->rows - $rowsBefore) < $this->inference->sampleSize
            || ($this->bytes - $bytesBefore) < $this->inference->sampleBytes
        );
    }

    private function sample(string $path, Block $block, int $rowsBefore, int $bytesBefore): void
    {
        $doubtful = (array) preg_grep(Numbers::DOUBTFUL, $block->texts);

        // Records whose nested keys never repeat make the shapes grow with every block.
        if ($this->shapes !== [] && $block->texts !== [] && !Headroom::allows(64 * Block::BYTES)) {
            throw $block->corrupted($path, 0, Fault::outOfMemory());
        }

        foreach ($block->texts as $row => $text) {
            if (!$this->hasBudget($rowsBefore, $bytesBefore)) {
                return;
            }

            $record = $block->faults[$row] ?? Decoder::object($text, $this->options->maxDepth);

            if ($record instanceof Fault) {
                $this->firstFault ??= $block->corrupted($path, $row, $record);

                continue;
            }

            $isText = $this->readsDigits || $record === null || isset($doubtful[$row]);

            /** @var mixed $value */
            foreach ($isText ? JsonText::members($text) : $record ?? [] as $name => $value) {
                $this->shapes[$name] ??= \count($this->shapes) < $this->options->maxColumns
                    ? new Shape()
                    : throw $block->corrupted($path, $row, Fault::tooWide($this->options->maxColumns));
                $isText ? $this->shapes[$name]->addText((string) $value) : $this->shapes[$name]->add($value);
            }

            $this->rows++;
            $this->bytes += \strlen($text) + 1;
        }
    }
}
