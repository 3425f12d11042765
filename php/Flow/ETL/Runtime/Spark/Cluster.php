<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Resources;
use SensitiveParameter;
use SensitiveParameterValue;

/** A Spark Connect server, and how to use it. Make one with `spark()`. No dump shows its token or its settings. */
final class Cluster
{
    /** Results depend on these, whatever the server's defaults are. */
    private const FIXED_SETTINGS = [
        'spark.sql.ansi.enabled' => 'true',
        'spark.sql.session.timeZone' => 'UTC',
        'spark.sql.caseSensitive' => 'true',
        'spark.sql.decimalOperations.allowPrecisionLoss' => 'false',
        'spark.sql.timestampType' => 'TIMESTAMP_LTZ',
        'spark.sql.variable.substitute' => 'false',
        'spark.sql.parser.escapedStringLiterals' => 'false',
        'spark.sql.parser.quotedRegexColumnNames' => 'false',
        'spark.sql.files.ignoreCorruptFiles' => 'false',
        'spark.sql.files.ignoreMissingFiles' => 'false',
        'spark.sql.parquet.outputTimestampType' => 'TIMESTAMP_MICROS',
        'spark.sql.parquet.datetimeRebaseModeInRead' => 'CORRECTED',
        'spark.sql.parquet.datetimeRebaseModeInWrite' => 'CORRECTED',
        'spark.sql.parquet.int96RebaseModeInRead' => 'CORRECTED',
        'spark.sql.parquet.int96RebaseModeInWrite' => 'CORRECTED',
        'spark.sql.parquet.writeLegacyFormat' => 'false',
        'spark.sql.parquet.fieldId.read.enabled' => 'false',
        'spark.sql.files.maxRecordsPerFile' => '0',
        'spark.sql.maxConcurrentOutputFileWriters' => '0',
    ];

    private const DEFAULT_SETTINGS = [
        'spark.connect.progress.reportInterval' => '500ms',
        // Each step of a frame is a subquery, and the analyzer resolves about one in a pass.
        'spark.sql.analyzer.maxIterations' => '1000',
        // The files have been listed here, so a job to list them again only costs time.
        'spark.sql.sources.parallelPartitionDiscovery.threshold' => '100000',
    ];

    private readonly Connection $connection;

    /** They may hold the keys of a store. */
    private ?SensitiveParameterValue $settings = null;

    private int $localLimit = 1_000_000_000;

    /** @internal */
    public function __construct(#[SensitiveParameter] string $address)
    {
        $this->connection = Connection::parse($address);
    }

    /** The host and the port, without the token. */
    public function address(): string
    {
        return $this->connection->address();
    }

    /**
     * Adds settings for Spark's session, such as `spark.sql.shuffle.partitions`.
     *
     * @param array<string, string|int|float|bool> $settings
     */
    public function withSettings(#[SensitiveParameter] array $settings): self
    {
        $texts = $this->givenSettings();

        foreach ($settings as $name => $value) {
            $texts[$name] = self::setting($name, $value);
        }

        $copy = clone $this;
        $copy->settings = $texts === [] ? null : new SensitiveParameterValue($texts);

        return $copy;
    }

    /** The most that a step which stays local may pull through this machine: bytes, or a size such as "10G". 1G by default. */
    public function withLocalLimit(int|string $size): self
    {
        $copy = clone $this;
        $copy->localLimit = Resources::bytes((string) $size, 'withLocalLimit()');

        return $copy;
    }

    /** In bytes. */
    public function localLimit(): int
    {
        return $this->localLimit;
    }

    /**
     * @internal As the extension takes it, secrets included.
     * @return array<string, mixed>
     */
    public function describe(): array
    {
        $given = $this->givenSettings();
        $isSecret = static fn(string $name): bool => preg_match('~secret|password|token|key$~i', $name) === 1;
        $secrets = [...$this->connection->secrets(), ...array_filter($given, $isSecret, ARRAY_FILTER_USE_KEY)];

        return [
            'connection' => $this->connection->describe(),
            'settings' => self::FIXED_SETTINGS + $given + self::DEFAULT_SETTINGS,
            'secrets' => array_values(array_diff($secrets, ['', 'true', 'false'])),
        ];
    }

    /** @return array<string, string> */
    private function givenSettings(): array
    {
        /** @var array<string, string> */
        return $this->settings?->getValue() ?? [];
    }

    private static function setting(int|string $name, #[SensitiveParameter] mixed $value): string
    {
        if (is_int($name) || !is_scalar($value)) {
            throw new InvalidArgumentException(
                "withSettings() needs names with text, numbers or booleans, which \"{$name}\" is not.",
            );
        }

        $text = is_bool($value) ? var_export($value, true) : (string) $value;
        $fixed = self::FIXED_SETTINGS[$name] ?? $text;

        return $fixed === $text
            ? $text
            : throw new InvalidArgumentException(
                "{$name} must stay {$fixed}, or Spark would give other rows than a local run. Leave it out.",
            );
    }
}
