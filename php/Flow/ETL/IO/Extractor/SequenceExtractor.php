<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Sequence\DateSequence;
use Flow\ETL\IO\Extractor\Sequence\FloatSequence;
use Flow\ETL\IO\Extractor\Sequence\IntegerSequence;
use Flow\ETL\IO\Extractor\Sequence\Sequence;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Logical\DateType;
use Generator;

/** One column of numbers or dates, made a batch at a time. */
final class SequenceExtractor implements Extractor
{
    private const BATCH_SIZE = 1000;

    private readonly Schema $own;
    private ?Schema $declared = null;

    /** @internal */
    public function __construct(
        string $column,
        private readonly Sequence $sequence,
    ) {
        $this->own = new Schema(new Definition($column, $sequence->type()));
    }

    /** @internal Integers if all three are, else floats. */
    public static function numbers(
        string $column,
        string|int|float $start,
        string|int|float $end,
        int|float $step,
    ): self {
        [$start, $end] = [self::number($start), self::number($end)];

        if ((float) $step === 0.0) {
            throw new InvalidArgumentException('from_sequence_number() needs a step other than 0.');
        }

        return new self(
            $column,
            is_int($start) && is_int($end) && is_int($step)
                ? new IntegerSequence($start, $end, $step)
                : new FloatSequence((float) $start, (float) $end, (float) $step),
        );
    }

    /** @internal Midnights in UTC are dates, as in `from_array()`. Another schema is still cast from the moments. */
    public static function dates(string $column, DateSequence $sequence): self
    {
        $extractor = new self($column, $sequence);

        return $sequence->isOfDays()
            ? $extractor->withSchema(new Schema(new Definition($column, new DateType())))
            : $extractor;
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        $physicals = $this->sequence->physicals();

        while ($physicals->valid()) {
            for ($batch = []; $physicals->valid() && count($batch) < self::BATCH_SIZE; $physicals->next()) {
                $batch[] = $physicals->current();
            }

            $rows = Rows::of($this->own, [$backend->column($this->sequence->type(), $batch)], count($batch));
            $signal = yield $this->declared === null ? $rows : $rows->castTo($this->declared, $backend);

            if ($signal === Signal::STOP) {
                return;
            }
        }
    }

    public function isRepeatable(): bool
    {
        return true;
    }

    public function schema(): Schema
    {
        return $this->declared ?? $this->own;
    }

    public function statistics(): Statistics
    {
        return new Statistics($this->sequence->size());
    }

    public function withSchema(Schema $schema): static
    {
        $this->declared = $schema;

        return $this;
    }

    private static function number(string|int|float $value): int|float
    {
        /** @var int|float */
        return is_numeric($value)
            ? +$value
            : throw new InvalidArgumentException("from_sequence_number() needs numbers, but got \"{$value}\".");
    }
}
