<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\ArraySort;

/** Named after PHP's sorting functions. */
enum Sort: string
{
    case sort = 'sort';
    case rsort = 'rsort';
    case asort = 'asort';
    case arsort = 'arsort';
    case ksort = 'ksort';
    case krsort = 'krsort';
    case natsort = 'natsort';
    case natcasesort = 'natcasesort';
    case shuffle = 'shuffle';

    /**
     * @internal
     * @param array<array-key, mixed> $items
     * @return array<array-key, mixed>
     */
    public function apply(array $items, int $flags): array
    {
        match ($this) {
            self::sort => sort($items, $flags),
            self::rsort => rsort($items, $flags),
            self::asort => asort($items, $flags),
            self::arsort => arsort($items, $flags),
            self::ksort => ksort($items, $flags),
            self::krsort => krsort($items, $flags),
            self::natsort => natsort($items),
            self::natcasesort => natcasesort($items),
            self::shuffle => shuffle($items),
        };

        return $items;
    }
}
