<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

/** @internal What a cell looks like, in any regional spelling. It tells names from values; it chooses no type. */
enum Look
{
    case Word;

    /** A number, which may also name a column. */
    case Year;
    case Number;
    case Date;
    case Boolean;

    /** An e-mail address, a URL or a UUID. */
    case Address;

    private const PATTERN = '~^(?:
        (?:-+|\?|n/?a|nan|null|none|\\\\N|\#[A-Z/0]+[!?]?)$(*:Missing)
        | (?:19|20)\d\d$(*:Year)
        | (?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?:\d\d|\d\d?[ -][a-z]{3,9}[ -]\d{2,4}|[a-z]{3,9}\ \d\d?,\ \d{4})
            (?:[ T:][\d:.+ apmz-]*)?$(*:Date)
        | (?:[-+($ ]|−|€|£)*+[.,]?\d(?:[\d.,\' ]|\xC2\xA0|\xE2\x80\xAF)*+(?:e[+-]?\d+)?(?:[-%)$]|€)?$(*:Number)
        | (?:true|false)$(*:Boolean)
        | (?:[^\s@]+@[^\s@]+\.\w+|\w+://\S+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$(*:Address)
    )~Dix';

    /** Null for a mark that stands for a missing value. */
    public static function of(string $cell): ?self
    {
        $match = [];
        preg_match(self::PATTERN, $cell, $match);

        return match ($match['MARK'] ?? null) {
            'Missing' => null,
            'Year' => self::Year,
            'Date' => self::Date,
            'Number' => self::Number,
            'Boolean' => self::Boolean,
            'Address' => self::Address,
            default => self::Word,
        };
    }

    /**
     * The look of most of a column's values, or else Word. It is Year only if they are all years.
     *
     * @param array<int, self> $looks
     */
    public static function ofMost(array $looks): self
    {
        foreach ($looks as $look) {
            if ((2 * count(array_filter($looks, $look->isLike(...)))) > count($looks)) {
                return $look === self::Year && in_array(self::Number, $looks, true) ? self::Number : $look;
            }
        }

        return self::Word;
    }

    public function isLike(self $other): bool
    {
        return $this === $other || $this->isNumber() && $other->isNumber();
    }

    public function isNumber(): bool
    {
        return $this === self::Number || $this === self::Year;
    }
}
