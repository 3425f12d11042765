<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use DateTimeImmutable;
use DateTimeInterface;
use DateTimeZone;
use Flow\Types\Exception\InvalidArgumentException;
use Flow\Types\Type\BaseType;
use Flow\Types\Value\Moments;
use Flow\Types\Value\Temporal;

/** An instant, to the microsecond. The zone decides how it is shown and how text without an offset is read. */
final class DateTimeType extends BaseType
{
    private static ?DateTimeZone $utc = null;

    private static ?self $assumedUtc = null;

    private static ?self $partlyAssumedUtc = null;

    private readonly DateTimeZone $zone;

    public function __construct(DateTimeZone|string $zone = 'UTC')
    {
        $name = is_string($zone) ? $zone : $zone->getName();

        // Most pipelines need no other zone, nor the rest of Temporal compiled.
        $known = $name === 'UTC' ? (self::$utc ??= new DateTimeZone('UTC')) : Temporal::zone($name);

        $this->zone = $known ?? throw new InvalidArgumentException(sprintf(
            'Time zone "%s" is not supported. Use UTC, an IANA name such as Europe/Warsaw, or an offset such as +02:00.',
            $name,
        ));
    }

    /**
     * What a reader infers for times that come with no offset. It equals `datetime`, but a zone that is given later
     * says where the clocks stood, as it would for their text.
     *
     * @internal
     */
    public static function assumedUtc(): self
    {
        return self::$assumedUtc ??= new self();
    }

    /**
     * What a reader infers where only some times have an offset. Once read they are alike, so they take no zone later.
     *
     * @internal
     */
    public static function partlyAssumedUtc(): self
    {
        return self::$partlyAssumedUtc ??= new self();
    }

    /**
     * PHP would bring the zone CET back as a fixed offset.
     *
     * @return array{zone: string}
     */
    public function __serialize(): array
    {
        return ['zone' => $this->zone->getName()];
    }

    /** @param array{zone: string} $data */
    public function __unserialize(array $data): void
    {
        $this->__construct($data['zone']);
    }

    public function zone(): DateTimeZone
    {
        return $this->zone;
    }

    public function isValid(mixed $value): bool
    {
        return $value instanceof DateTimeInterface;
    }

    public function cast(mixed $value): DateTimeImmutable
    {
        return Moments::read($value, $this->zone, $this)->setTimezone($this->zone);
    }

    public function toString(): string
    {
        return $this->zone->getName() === 'UTC' ? 'datetime' : "datetime<{$this->zone->getName()}>";
    }

    public function normalize(): array
    {
        return ['type' => 'datetime', 'zone' => $this->zone->getName()];
    }
}
