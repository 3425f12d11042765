<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Path\Address;
use SensitiveParameter;
use SensitiveParameterValue;

/**
 * The settings that a filesystem was given, which no dump shows, and how they combine with the environment.
 *
 * @internal
 */
final readonly class Settings
{
    private const PREFIXES = ['s3' => 'aws_', 'az' => 'azure_', 'gs' => 'google_'];

    private const CREDENTIAL = '~(?<!sse_kms_|sse_bucket_|sse_customer_|encryption_)key|token|secret|service_account|credential|skip_signature|connection_string|use_emulator~';

    /** The names of secrets that are no credentials. */
    private const CONFIDENTIAL = '~sse_customer_key|encryption_key|proxy_url~';

    /** Other tools' names, and those in one of Azure's connection strings. */
    private const ALIASES = [
        'azure_storage_account' => 'account_name',
        'azure_storage_key' => 'account_key',
        'accountname' => 'account_name',
        'accountkey' => 'account_key',
        'blobendpoint' => 'endpoint',
        'sharedaccesssignature' => 'sas_token',
        'usedevelopmentstorage' => 'use_emulator',
    ];

    private SensitiveParameterValue $given;

    /** @param array<array-key, mixed> $given */
    public function __construct(
        public string $service,
        #[SensitiveParameter]
        array $given = [],
    ) {
        if (!isset(self::PREFIXES[$service])) {
            throw new InvalidArgumentException("\"{$service}\" is no object store. Choose s3, az or gs.");
        }

        $texts = [];

        /** @var mixed $value */
        foreach ($given as $name => $value) {
            $texts[strtolower((string) $name)] = match (true) {
                is_bool($value) => $value ? 'true' : 'false',
                is_string($value), is_int($value), $value === null => (string) $value,
                default => throw new InvalidArgumentException(
                    "The setting \"{$name}\" must be text, an integer or a boolean, but is "
                    . get_debug_type($value)
                    . '.',
                ),
            };
        }

        $this->given = new SensitiveParameterValue(array_diff($texts, ['']));
    }

    /** @return ?array<string, string> null if they hold a secret, which an address may do too */
    public function withoutSecrets(): ?array
    {
        $given = $this->given();
        $secrets = [
            ...((array) preg_grep(self::CREDENTIAL, array_keys($given))),
            ...((array) preg_grep(self::CONFIDENTIAL, array_keys($given))),
            ...array_filter($given, static fn(string $value): bool => Address::shown($value) !== $value),
        ];

        return $secrets === [] ? $given : null;
    }

    /** As the extension takes them, with the environment as it is now. */
    public function connection(string $bucket): SensitiveParameterValue
    {
        $given = self::expanded($this->given());
        $variables = $this->variables();

        // The session token or the endpoint of one account must not be sent along with the keys of another.
        if (preg_grep(self::CREDENTIAL, array_keys($given)) !== []) {
            $variables = array_intersect_key($variables, ['aws_region' => true, 'aws_default_region' => true]);
        }

        $endpoint = self::find('endpoint(?:_url)?(?:_s3)?|base_url', $given);
        $variables = $endpoint === null ? $variables : array_diff_key($variables, ['aws_endpoint_url_s3' => true]);
        // One who writes such an endpoint into the code means it.
        $given = (str_starts_with((string) $endpoint, 'http://') ? ['allow_http' => 'true'] : []) + $given;

        if ($this->service === 'gs' && preg_grep(self::CREDENTIAL, array_keys($variables + $given)) === []) {
            $variables += self::gcloudLogin();
        }

        $attempts = self::find('max_attempts', $given) ?? self::find('max_attempts', $variables);
        $metadata = self::find('metadata_disabled', $given) ?? self::find('metadata_disabled', $variables);

        if ($attempts !== null && preg_match('~^[1-9]\d{0,5}$~D', $attempts) !== 1) {
            throw new InvalidArgumentException("max_attempts must be a number from 1 on, but is \"{$attempts}\".");
        }

        /** @var list<string> $own */
        $own = (array) preg_grep('~(?:max_attempts|metadata_disabled)$~', array_keys($given));

        return new SensitiveParameterValue([
            'service' => $this->service,
            'bucket' => $bucket,
            'variables' => self::pairs($variables),
            'settings' => self::pairs(array_diff_key($given, array_flip($own))),
            'attempts' => $attempts === null ? null : (int) $attempts,
            'asks_metadata' => in_array(strtolower((string) $metadata), ['false', '0'], true),
        ]);
    }

    /** The same for all settings that lead to the same account. */
    public static function account(SensitiveParameterValue $connection): string
    {
        /** @var array{variables: list<array{string, string}>, settings: list<array{string, string}>} $parts */
        $parts = $connection->getValue();
        /** @var array<string, string> $all */
        $all = array_reverse(array_column([...$parts['variables'], ...$parts['settings']], 1, 0));

        return hash(
            'sha256',
            rtrim((string) self::find('endpoint(?:_url)?(?:_s3)?|base_url', $all), '/')
            . ' '
            . (string) self::find('account_name', $all),
        );
    }

    /**
     * @param array<string, string> $settings
     *
     * @return array<string, string>
     */
    private static function expanded(#[SensitiveParameter] array $settings): array
    {
        /** @var array<string, string> $parts */
        $parts = [];

        foreach (explode(';', self::find('connection_string', $settings) ?? '') as $part) {
            $parts[strtolower(trim((string) strstr($part, '=', true)))] = trim(substr((string) strstr($part, '='), 1));
        }

        if (isset($parts['endpointsuffix'], $parts['accountname'])) {
            $parts['blobendpoint'] ??= "https://{$parts['accountname']}.blob.{$parts['endpointsuffix']}";
        }

        $expanded = ($parts['defaultendpointsprotocol'] ?? '') === 'http' ? ['allow_http' => 'true'] : [];

        foreach (array_intersect_key($parts, self::ALIASES) + $settings as $name => $value) {
            if (!str_ends_with($name, 'connection_string')) {
                $expanded[self::ALIASES[$name] ?? $name] = $value;
            }
        }

        return $expanded;
    }

    /** @param array<string, string> $settings */
    private static function find(string $ending, #[SensitiveParameter] array $settings): ?string
    {
        foreach ($settings as $name => $value) {
            if (preg_match("~^(?:(?:aws|azure|google)_)?(?:storage_|ec2_)?(?:{$ending})$~D", $name) === 1) {
                return $value;
            }
        }

        return null;
    }

    /** @return array<string, string> */
    private static function gcloudLogin(): array
    {
        $file = (string) getenv('HOME') . '/.config/gcloud/application_default_credentials.json';

        return ini_get('open_basedir') === '' && is_file($file) ? ['application_credentials' => $file] : [];
    }

    /**
     * @param array<string, string> $settings
     *
     * @return list<array{string, string}>
     */
    private static function pairs(#[SensitiveParameter] array $settings): array
    {
        return array_map(
            static fn(string $name, string $value): array => [$name, $value],
            array_keys($settings),
            $settings,
        );
    }

    /** @return array<string, string> */
    private function given(): array
    {
        /** @var array<string, string> */
        return $this->given->getValue();
    }

    /** @return array<string, string> */
    private function variables(): array
    {
        $variables = [];

        // Loaders of .env files fill only $_ENV.
        /** @var mixed $value */
        foreach (array_change_key_case($_ENV) + array_change_key_case(getenv()) as $name => $value) {
            if (str_starts_with($name, self::PREFIXES[$this->service]) && is_scalar($value) && $value !== '') {
                $variables[$name] = is_bool($value) ? var_export($value, true) : (string) $value;
            }
        }

        ksort($variables);

        return self::expanded($variables);
    }
}
