<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

use Closure;
use Flow\ETL\Kernels\LongDivision;
use Flow\ETL\Kernels\Ordering;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Value\Decimals;

/**
 * The exact median of each group's decimals.
 *
 * @internal
 */
final class DecimalMiddle implements Growing
{
    /** @var array<int, non-empty-list<string>> */
    private array $numbers = [];

    /** @param Closure(string): string $finish gets each median, at the scale of the result's type */
    public function __construct(
        private readonly DecimalType $result,
        private readonly Closure $finish,
    ) {}

    public function add(array $groups, array $values): void
    {
        /** @var ?string $value */
        foreach ($values as $row => $value) {
            if ($value !== null) {
                $this->numbers[$groups[$row]][] = $value;
            }
        }
    }

    /** @return array<int, string> */
    public function results(): array
    {
        return array_map($this->median(...), $this->numbers);
    }

    /** @param non-empty-list<string> $numbers */
    private function median(array $numbers): string
    {
        $sortable = Ordering::sortable($this->result, $numbers);
        asort($sortable, SORT_STRING);
        $order = array_keys($sortable);
        $both = Decimals::add(
            $numbers[$order[intdiv(count($order) - 1, 2)]],
            $numbers[$order[intdiv(count($order), 2)]],
        );

        return ($this->finish)(LongDivision::rounded($both, '2', $this->result->scale));
    }
}
