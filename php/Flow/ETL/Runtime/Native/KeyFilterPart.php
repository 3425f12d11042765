<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Layout\Partition\PartitionValue;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\Planning\Physical\KeyFilterStep;
use Flow\ETL\Planning\Physical\KeyTransfer;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Column\PhpColumn;
use Flow\ETL\Values\Column\RustColumn;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\KeyFilter;

/**
 * Hands the engine the key filters of a step, and runs the inputs that give them if those have not run yet.
 *
 * @internal
 */
final class KeyFilterPart implements Part
{
    /** @param ?FlowContext $context null if the plan is only explained */
    public function __construct(
        private readonly KeyFilterStep $step,
        private readonly ?FlowContext $context,
    ) {}

    public function description(): string
    {
        $position = fn(KeyTransfer $filter): int => $this->step->input()->indexOf($filter->column);

        return Plan::step(['key_filters' => [
            'columns' => array_map($position, $this->step->filters),
            'reach_scan' => $this->step->reachesScan,
        ]]);
    }

    public function answer(Request $request): Answer
    {
        $transfer = $this->step->filters[$request->number('number')];

        return new Answer(keyFilter: $transfer->readsText ? null : $this->filter($transfer));
    }

    /**
     * @param list<SourceFile> $files those of the scan that the step reaches
     * @return list<SourceFile> without those whose partition values are not among the keys
     */
    public function prune(array $files): array
    {
        foreach ($this->step->filters as $transfer) {
            $isPartition = $files !== [] && array_key_exists($transfer->column, $files[0]->constants);
            $filter = $isPartition ? $this->filter($transfer) : null;

            if ($filter === null) {
                continue;
            }

            $keys = $transfer->step->input()->get($transfer->keys);
            $values = array_map(static fn(SourceFile $file): mixed => $transfer->readsText
                ? self::read($file->constants[$transfer->column], $keys)
                : $file->constants[$transfer->column], $files);
            $kept = array_flip($filter->select(RustColumn::from(new PhpColumn($keys->type(), $values))->native));
            // Text in any other spelling is for the join to judge.
            $kept += $transfer->readsText ? array_filter($values, is_null(...)) : [];
            $files = array_values(array_intersect_key($files, $kept));
        }

        return $files;
    }

    /** The integer or the date that the text spells plainly, if any. */
    private static function read(mixed $text, Definition $keys): mixed
    {
        $pattern = ColumnKind::of($keys->type()) === ColumnKind::Date ? '/^\d{4}-\d\d-\d\d$/D' : '/^-?\d+$/D';

        try {
            return is_string($text) && preg_match($pattern, $text) === 1
                ? PartitionValue::fromText($keys, $text, '')
                : null;
        } catch (Exception) {
            return null;
        }
    }

    private function filter(KeyTransfer $transfer): ?KeyFilter
    {
        return $this->context === null ? null : HeldInput::keyFilter($transfer, $this->context);
    }
}
