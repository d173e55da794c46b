// These are installed beside the worker on first use, so their types are not in the repository.
declare module "hardhat";
declare module "mocha";
