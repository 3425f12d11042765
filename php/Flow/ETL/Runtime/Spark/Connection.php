<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\OpenBasedir;
use SensitiveParameter;
use SensitiveParameterValue;

/**
 * A connection string of Spark Connect, taken apart. No message quotes it, since a token may be anywhere in a wrong one.
 *
 * @internal
 */
final readonly class Connection
{
    private const FORM = '~^sc://([\w.-]+|\[[\da-f:.]+])(?::(\d{1,5}))?(?:/?;(.*)|/)?$~iD';

    /** @param ?SensitiveParameterValue $headers by name, the token among them */
    private function __construct(
        private string $host,
        private int $port,
        private bool $usesTls,
        private string $user,
        private ?string $caFile,
        private int $timeout,
        private ?SensitiveParameterValue $headers,
    ) {}

    public static function parse(#[SensitiveParameter] string $text): self
    {
        $parts = [];

        if (preg_match(self::FORM, $text, $parts, PREG_UNMATCHED_AS_NULL) !== 1 || (int) $parts[2] > 65_535) {
            throw self::refusal('must look like sc://host:15002, or sc://host:443/;use_ssl=true;token=...');
        }

        [$host, $given] = [strtolower($parts[1]), self::parameters($parts[3] ?? '')];
        $usesTls = match (strtolower($given['use_ssl'] ?? (isset($given['ca_file']) ? 'true' : 'false'))) {
            'true' => true,
            'false' => isset($given['ca_file'])
                ? throw self::refusal('has a ca_file, which needs use_ssl=true')
                : false,
            default => throw self::refusal('needs true or false for use_ssl'),
        };
        $timeout = $given['timeout'] ?? '60';
        $headers = self::headers($given);

        if (preg_match('~^[1-9]\d{0,5}$~D', $timeout) !== 1) {
            throw self::refusal('needs a number of seconds for timeout');
        }

        if ($headers !== [] && !$usesTls && !self::isLoopback($host)) {
            throw self::refusal("would send its token or headers to {$host} as plain text. Add ;use_ssl=true");
        }

        return new self(
            $host,
            (int) ($parts[2] ?? 15_002),
            $usesTls,
            $given['user_id'] ?? 'flow',
            $given['ca_file'] ?? null,
            (int) $timeout,
            $headers === [] ? null : new SensitiveParameterValue($headers),
        );
    }

    public function address(): string
    {
        return "sc://{$this->host}:{$this->port}";
    }

    /** @return array<string, mixed> as the extension takes it */
    public function describe(): array
    {
        return [
            'url' => ($this->usesTls ? 'https' : 'http') . "://{$this->host}:{$this->port}",
            'authorities' => $this->caFile === null ? null : self::certificates($this->caFile),
            'user' => $this->user,
            'timeout_seconds' => $this->timeout,
            'headers' => (object) $this->sentHeaders(),
        ];
    }

    /** @return list<string> */
    public function secrets(): array
    {
        return array_values(str_replace('Bearer ', '', $this->sentHeaders()));
    }

    /** @return array<string, string> */
    private function sentHeaders(): array
    {
        /** @var array<string, string> */
        return $this->headers?->getValue() ?? [];
    }

    /** @return array<string, string> */
    private static function parameters(#[SensitiveParameter] string $text): array
    {
        $given = [];

        foreach (array_diff(explode(';', $text), ['']) as $parameter) {
            $pair = explode('=', $parameter, 2);
            [$name, $value] = [$pair[0], $pair[1] ?? ''];

            if (preg_match('~^(?:token|use_ssl|ca_file|user_id|timeout|x-[\w-]+)$~iD', $name) !== 1) {
                throw self::refusal('takes only token, use_ssl, ca_file, user_id, timeout and headers named x-...');
            }

            $given[strtolower($name)] = $value === ''
                ? throw self::refusal("has no value for {$name}")
                : rawurldecode($value);
        }

        return $given;
    }

    /**
     * @param array<string, string> $given
     *
     * @return array<string, string>
     */
    private static function headers(#[SensitiveParameter] array $given): array
    {
        $headers = [];

        foreach ($given as $name => $value) {
            $header = match ($name) {
                'token' => ['authorization' => "Bearer {$value}"],
                default => str_starts_with($name, 'x-') ? [$name => $value] : [],
            };

            if ($header !== [] && preg_match('~^[ -\~]+$~D', $value) !== 1) {
                throw self::refusal("needs printable ASCII for {$name}");
            }

            $headers += $header;
        }

        return $headers;
    }

    private static function isLoopback(string $host): bool
    {
        return (
            in_array($host, ['localhost', '[::1]'], true)
            || str_starts_with($host, '127.')
            && filter_var($host, FILTER_VALIDATE_IP) !== false
        );
    }

    private static function certificates(string $file): string
    {
        OpenBasedir::check($file);
        $text = is_file($file) && is_readable($file) ? (string) file_get_contents($file) : '';

        return str_contains($text, '-----BEGIN CERTIFICATE-----')
            ? mb_scrub($text, 'UTF-8')
            : throw new RuntimeException("The ca_file \"{$file}\" cannot be read, or holds no certificate in PEM.");
    }

    private static function refusal(string $what): InvalidArgumentException
    {
        return new InvalidArgumentException("The address given to spark() {$what}.");
    }
}
