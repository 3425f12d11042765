<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config\Algorithm;

/** `hash_join()`. */
interface JoinAlgorithmBuilder extends AlgorithmBuilder {}
