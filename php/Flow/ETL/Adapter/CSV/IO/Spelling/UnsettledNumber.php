<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Spelling;

/** @internal Plain numbers, but for those like 1.200, in a file that leaves open what their point stands for. */
final readonly class UnsettledNumber implements Spelling
{
    /** @var non-empty-string */
    private string $open;

    public function __construct()
    {
        $this->open = NumberMark::pattern(NumberMark::OpenPoint);
    }

    /** @return 'unsettled_number' */
    public function description(): string
    {
        return 'unsettled_number';
    }

    public function plain(string $text): ?string
    {
        return preg_match($this->open, $text) === 1 ? null : $text;
    }
}
